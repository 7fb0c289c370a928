"""Python imports this as it starts. It counts numpy's arithmetic, and notes the work that it cannot count."""
import builtins
import ctypes
import functools
import importlib.util
import math
import os
import re
import sys
from collections.abc import Callable, Sized
from operator import length_hint
from types import CodeType, FrameType
from typing import Any

recorder = ctypes.PyDLL(None)
counted_flops = ctypes.c_uint64.in_dll(recorder, "meshmul_counted_flops")
ANY_AMOUNT = 1e18

# These change a sign, round or classify, which is no flop in C either.
FREE_UFUNCS = {"absolute", "fabs", "negative", "positive", "conjugate", "sign", "signbit", "copysign", "floor", "ceil",
               "rint", "trunc", "isnan", "isinf", "isfinite", "isnat", "invert", "logical_not"}
COMPLEX_FLOPS = {"add": 2, "subtract": 2, "multiply": 6, "square": 6, "divide": 11, "true_divide": 11}
UNCOUNTED_IN_NUMPY = {"einsum", "convolve", "correlate", "interp", "bincount", "lexsort", "_raw_fft", "solve", "inv",
                      "det", "slogdet", "cholesky", "qr", "svd", "lstsq", "eig", "eigh", "eigvals", "eigvalsh"}
# These do about one operation for each element that they are given.
SCANS_IN_NUMPY = {"digitize", "searchsorted", "count_nonzero", "nonzero", "where", "isin", "in1d", "unique"}
# Methods of arrays, lists and strings that go through all their elements.
SEARCHES = {"sort", "argsort", "partition", "argpartition", "argmax", "argmin", "count", "index", "find"}
UNBOUNDED_BUILTINS = functools.reduce, math.factorial, math.comb, math.fsum, math.prod
# The rest of the standard library reads, prints, keeps time or draws random numbers.
WORKING_MODULES = {"ctypes", "statistics", "fractions", "decimal", "hashlib", "zlib", "multiprocessing",
                   "concurrent", "threading", "subprocess"}
LOOKUP_MODULES = {"heapq", "bisect", "re", "collections"}
known_packages = ({name.lstrip("_") for name in sys.stdlib_module_names} - WORKING_MODULES - LOOKUP_MODULES
                  | {"mpi4py", "meshmul", "sitecustomize"})
OWN_FOLDERS = os.path.dirname(os.__file__), os.path.dirname(os.path.dirname(__file__))


def is_users(code: CodeType) -> bool:
    return is_users_file(code.co_filename)


@functools.cache
def is_users_file(file: str) -> bool:
    if file.startswith("<"):
        return file in ("<string>", "<stdin>")
    return not file.startswith(OWN_FOLDERS) and not re.search(r"/(site|dist)-packages/", file)


def note(routine: str, operations: float) -> None:
    recorder.meshmul_note_python_routine(routine.encode(), ctypes.c_double(operations))


def count_ufuncs(numpy: Any) -> bool:
    """Says whether this version of numpy lets itself be counted."""
    for ufunc in {value for value in vars(numpy).values() if isinstance(value, numpy.ufunc)}:
        if ufunc.__name__ in FREE_UFUNCS:
            continue
        # A product such as matmul has a signature, which names the axes that its loops run over.
        real, complex_ = (2, 8) if ufunc.signature else (1, COMPLEX_FLOPS.get(ufunc.__name__, 1))
        flops = [complex_ if types[0] in "FDG" else real for types in ufunc.types]
        recorder.meshmul_count_ufunc(ctypes.c_void_p(id(ufunc) + object.__basicsize__),
                                     (ctypes.c_int * len(flops))(*flops),
                                     1 + len(set(re.findall(r"\w+", ufunc.signature or ""))))
    counted_flops.value = 0
    numpy.arange(3) + 1
    return counted_flops.value == 3


def longest_argument(frame: FrameType) -> int:
    return max([1, *(int(value.size) if hasattr(value, "dtype") else length_hint(value)
                     for name, value in frame.f_locals.items() if name != "self" and not isinstance(value, type))])


def enter_numpy(frame: FrameType) -> bool:
    """Routines that are written in C also pass through a Python function of their name, which has their arguments."""
    name = frame.f_code.co_name
    if name in UNCOUNTED_IN_NUMPY:
        note("numpy's " + name.removeprefix("_raw_"), ANY_AMOUNT)
    elif name in SCANS_IN_NUMPY:
        note("numpy's " + name, longest_argument(frame))
    elif name in ("dot", "inner", "vdot") and frame.f_code.co_filename.endswith("multiarray.py"):
        a, b = (sys.modules["numpy"].asarray(frame.f_locals[operand]) for operand in "ab")
        if a.size > 0 and a.dtype.kind not in "fc" and b.dtype.kind not in "fc":  # the BLAS counts the others
            counted_flops.value += 2 * a.size * b.size // (a.size if name == "vdot" else a.shape[-1] if a.ndim else 2)
    else:
        return False
    return True


def enter_method(name: str, owner: Any, is_from_user: bool) -> bool:
    is_array = isinstance(owner, getattr(sys.modules.get("numpy"), "ndarray", ()))
    if is_array and name in ("sort", "argsort") and owner.ndim == 1:
        counted_flops.value += round(owner.size * math.log2(max(owner.size, 1)))
    elif is_array and name == "dot" and owner.dtype.kind not in "fc":
        note("the method dot on integers", ANY_AMOUNT)
    elif name in SEARCHES and (is_array or is_from_user and isinstance(owner, Sized)):
        note(f"the method {name}", owner.size if is_array else len(owner))
    return name in SEARCHES or name == "dot"


def enter_module(module: str, routine: str, is_from_user: bool) -> bool:
    package = module.partition(".")[0].lstrip("_")
    if package in known_packages:
        return False
    if is_from_user:
        note(f"{module}.{routine}", 1 if package in LOOKUP_MODULES else ANY_AMOUNT)
    return True


def enter_function(frame: FrameType) -> bool:
    """Like the others, it says whether calls of this function matter."""
    module = frame.f_globals.get("__name__") or "builtins"
    is_from_user = frame.f_back is not None and is_users(frame.f_back.f_code)
    if module == "collections" and frame.f_code.co_name == "update":
        note("Counter", longest_argument(frame))
    return (enter_module(module, frame.f_code.co_name, is_from_user)
            or module.startswith("numpy.") and enter_numpy(frame))


def enter_builtin(frame: FrameType, builtin: Any) -> bool:
    name, is_from_user = builtin.__name__, is_users(frame.f_code)
    if builtin in UNBOUNDED_BUILTINS:
        note(name, ANY_AMOUNT if is_from_user else 0)
        return True
    return (enter_module(builtin.__module__ or "builtins", name, is_from_user)
            or enter_method(name, builtin.__self__, is_from_user))


def noting_length(builtin: Callable[..., Any]) -> Callable[..., Any]:
    """A profile function is not shown the arguments of a builtin. A few items are no more than their line."""
    def wrapper(*arguments: Any, **options: Any) -> Any:
        if len(arguments) == 1 and length_hint(arguments[0]) > 8 and is_users(sys._getframe(1).f_code):
            note(builtin.__name__, length_hint(arguments[0]))
        return builtin(*arguments, **options)
    return functools.update_wrapper(wrapper, builtin)


def noting_items(lazy: type) -> type:
    """For map and filter, whose items no line of Python has to touch."""
    def make(kind: type, function: Any, *iterables: Any, **options: Any) -> Any:
        if iterables and function not in (int, float, str) and is_users(sys._getframe(1).f_code):
            note(lazy.__name__, length_hint(iterables[0]))
        return getattr(lazy, "__new__")(kind, function, *iterables, **options)
    return type(lazy.__name__, (lazy,), {"__new__": make, "__module__": "builtins"})


if importlib.util.find_spec("numpy") and count_ufuncs(importlib.import_module("numpy")):
    known_packages.add("numpy")
counted_flops.value = 0
for name in "sorted", "sum", "min", "max":
    setattr(builtins, name, noting_length(getattr(builtins, name)))
for name in "map", "filter":
    setattr(builtins, name, noting_items(getattr(builtins, name)))
of_one = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object)
of_two = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.py_object)
hooks = of_one(is_users), of_one(enter_function), of_two(enter_builtin)
recorder.meshmul_trace_python(*hooks)
