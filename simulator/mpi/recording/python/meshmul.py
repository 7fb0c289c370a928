"""For mpi4py programs that run under `meshmul mpi`. Under a plain mpirun these calls do nothing."""
import ctypes

_process = ctypes.CDLL(None)


def flops(count: float) -> None:
    """Declares that this rank has just done so many flops. A multiply-add is two."""
    if hasattr(_process, "meshmul_record_flops"):
        _process.meshmul_record_flops(ctypes.c_double(count))


def phase(name: str) -> None:
    """What this rank does from here on belongs to the phase of this name."""
    if hasattr(_process, "meshmul_record_phase"):
        _process.meshmul_record_phase(name.encode())
