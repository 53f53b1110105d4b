"""PDFs and images are read in a child process.

PDFium is not thread-safe, a hostile file can crash or hang it, and OCR takes hundreds of
megabytes that a long-lived server would never give back.
"""

import json
import subprocess
import sys
from tempfile import TemporaryFile

from bot.documents.section import Section, Sections, UnreadableFile


def read_apart(name: str, data: bytes) -> Sections:
    kind = "pdf" if name.lower().endswith(".pdf") else "image"
    command = [sys.executable, "-P", "-m", "bot.documents.pages", kind]
    with TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        with subprocess.Popen(command, stdin=file, stdout=subprocess.PIPE) as child:
            try:
                for line in child.stdout or ():
                    message = json.loads(line)
                    if "cause" in message:
                        raise UnreadableFile(name, **message)
                    yield Section(**message)
                if child.wait() != 0:
                    raise UnreadableFile(name, "too_hard")
            finally:
                child.kill()
