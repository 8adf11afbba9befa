#!/usr/bin/env python3
"""Usage: header.py COMPILER LIBRARY_FOLDER NVIDIA_INCLUDE_FOLDER

Fails unless each constant, size, offset and version of Lockstep's driver API is that of NVIDIA's header.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

compiler, library, nvidia = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
headers = library / "include/lockstep/cuda"
ours = "#include <cuda_runtime_api.h>\n#include <stdint.h>\n"
ours += "".join(f'#include "{headers}/{name}.h"\n' for name in ("graph_types", "not_offered"))


def compile_c(source, *flags):
    command = [compiler, "-x", "c", "-", f"-I{nvidia}", *flags]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def members(tokens):
    """Takes a structure's tokens up to its closing brace, and gives the path of each member."""
    paths, inner = [], []
    previous = None
    while (token := next(tokens)) != "}":
        if token == "{":
            inner = members(tokens)
        elif token in ",;":
            paths += [previous] + [f"{previous}.{path}" for path in inner]
            inner = inner if token == "," else []
        previous = token
    return paths


# What the preprocessor leaves of Lockstep's files.
parts = re.split(r'^# \d+ "([^"]*)".*$', compile_c(ours, "-E", "-dD"), flags=re.MULTILINE)
text = "".join(body for path, body in zip(parts[1::2], parts[2::2], strict=True) if path.startswith(str(headers)))
facts = sorted(set(re.findall(r"(?:[{,]\s*|#define )(CU_\w+|CUDA_(?:ERROR|SUCCESS|ARRAY3D|GRAPH)\w*)", text)))
text = re.sub(r"#.*|\[[^\]]*\]|__attribute__\(\(.*\)\)", "", text)
for start in re.finditer(r"typedef (?:struct|union)\s+\w+ \{", text):
    tokens = (match[0] for match in re.finditer(r"\w+|[{},;]", text[start.end() :]))
    paths, name = members(tokens), next(tokens)
    facts += [f"sizeof({name})", f"_Alignof({name})"]
    facts += [form.format(name, path) for path in paths for form in ("offsetof({}, {})", "sizeof((({}*)0)->{})")]

main = "#include <stddef.h>\n#include <stdio.h>\nint main(void) {\n"
main += "".join(f'printf("%s %lld\\n", "{fact}", (long long)({fact}));\n' for fact in facts) + "}\n"
with tempfile.TemporaryDirectory() as folder:
    outputs = []
    for header in (ours, "#include <cuda.h>\n"):
        compile_c(header + main, "-o", f"{folder}/facts")
        outputs.append(subprocess.check_output(f"{folder}/facts", text=True).splitlines())
faults = [f"{mine}, but NVIDIA has {theirs}" for mine, theirs in zip(*outputs, strict=True) if mine != theirs]

# NVIDIA names the type of each form of a function after the version that brought it.
rows = re.findall(r"^plain (cu(?!Profiler)\w+?)(_v\d)? +(\d+)", (library / "functions.txt").read_text(), flags=re.MULTILINE)
forms = "#define __CUDA_API_VERSION_INTERNAL\n#include <cudaTypedefs.h>\n"
forms += "".join(f"PFN_{name}_v{since} {name}{form}_pointer = {name}{form};\n" for name, form, since in rows)
compile_c(forms, "-fsyntax-only", "-Werror=incompatible-pointer-types", "-Wno-deprecated-declarations")

print(*faults, f"{len(facts)} facts and {len(rows)} versions compared", sep="\n")
sys.exit(1 if faults or len(facts) < 1000 or len(rows) < 300 else 0)
