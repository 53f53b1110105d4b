# Several workers and several model servers, on the district's own PostgreSQL. See docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: meno
resources: [meno.yaml, vllm.yaml]
images:
  # Where you pushed the image that deploy/Dockerfile builds.
  - name: meno
    newName: meno
    newTag: 0.1.0
secretGenerator:
  - name: meno
    envs: [.env]
