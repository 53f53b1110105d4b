import copy
import re

import pytest
import yaml
from kubernetes_validate import ValidationError, validate

KUBERNETES = "1.37"


@pytest.fixture
def manifests(pytestconfig):
    folder = pytestconfig.rootpath / "deploy/kubernetes"
    files = yaml.safe_load((folder / "kustomization.yaml").read_text())["resources"]
    loaded = (each for file in files for each in yaml.safe_load_all((folder / file).read_text()))
    return {(each["kind"], each["metadata"]["name"]): each for each in loaded}


def test_the_manifests_fit_the_schemas_and_a_misspelt_field_would_not(manifests):
    for manifest in manifests.values():
        validate(manifest, KUBERNETES, strict=True)

    misspelt = copy.deepcopy(manifests["Deployment", "meno"])
    misspelt["spec"]["replica"] = 3
    with pytest.raises(ValidationError):
        validate(misspelt, KUBERNETES, strict=True)


def test_vllm_starts_as_it_does_under_compose(manifests, pytestconfig):
    compose = yaml.safe_load((pytestconfig.rootpath / "deploy/compose.yaml").read_text())
    theirs = compose["services"]["vllm"]
    [ours] = manifests["Deployment", "vllm"]["spec"]["template"]["spec"]["containers"]

    flags = {argument.split("=")[0] for argument in ours["args"][1:]}
    assert flags == set(re.findall(r"--[\w-]+", theirs["command"])) - {"--lora-modules"}
    assert ours["image"] == theirs["image"]
