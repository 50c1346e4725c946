"""Whether models run on a GPU."""

import ctypes
import sys
from functools import cache
from importlib.metadata import version


@cache
def has_gpu() -> bool:
    """Asks the CUDA driver, which honours CUDA_VISIBLE_DEVICES; importing torch to ask would cost seconds."""
    if version("torch").endswith("+cpu"):
        return False
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    count = ctypes.c_int()
    return driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.byref(count)) == 0 and count.value > 0
