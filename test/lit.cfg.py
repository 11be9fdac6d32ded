"""The lit suite: every .cu and .test file below this folder. See docs/testing.md."""

import os
from pathlib import Path
from typing import Any

import lit.formats

from harness.toolchain import Toolchain

config: Any = globals()["config"]
tests = Path(__file__).parent
device = Toolchain.from_file(Path(config.build_dir, "test/support/toolchain.ini"))

config.name = "flatten"
config.test_format = lit.formats.ShTest()
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs", "support", "unit"]
config.test_source_root = str(tests)
config.test_exec_root = f"{config.build_dir}/test/lit"

config.environment["PATH"] = os.pathsep.join(
    [f"{config.build_dir}/bin", config.llvm_tools_dir, str(device.nvcc.parent), os.environ["PATH"]]
)
config.environment["XDG_CACHE_HOME"] = f"{config.build_dir}/test/cache"
config.environment.update({k: v for k, v in os.environ.items() if k.startswith("CCACHE_")})
config.available_features.add("gpu" if device.on_gpu else "standin")

config.substitutions += [
    (f"%{expectation}", f"check-rewrite --test=%s --work=%t {expectation}")
    for expectation in ("flattens", "preserves", "leaves", "repairs")
]
# How a project's own build makes a program for the tests' device.
compile_flags, link_flags = " ".join(device.target_flags), " ".join(device.device_libraries)
cmake_options = f"-DCMAKE_CUDA_ARCHITECTURES=OFF '-DCMAKE_CUDA_FLAGS={compile_flags}'"
if not device.on_gpu:
    standin = device.build / "test/libstandin.so"
    cmake_options += f" '-DCMAKE_EXE_LINKER_FLAGS=-Wl,--no-as-needed {standin}'"
    cmake_options += f" -DCMAKE_BUILD_RPATH={standin.parent}"
config.substitutions += [
    ("%cmake_options", cmake_options),
    ("%make_options", f"'NVCCFLAGS={compile_flags}' 'LDLIBS={link_flags}'"),
    ("%nvcc_flags", f"{compile_flags} {link_flags}"),
    ("%examples", str(tests.parent / "examples")),
    ("%build", config.build_dir),
]
