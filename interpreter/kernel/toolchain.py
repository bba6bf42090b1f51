"""numba and llvmlite, for which some computers have no build.

Importing this, or anything that needs them, then raises NoKernel in place of an ImportError.
"""

from dicelang.interpreter.kernel.assembly import NoKernel

try:
    import llvmlite
    import numba
    from llvmlite import binding, ir
    from numba import extending
except (ImportError, OSError) as error:
    raise NoKernel(
        f"this needs numba and llvmlite, which are not installed or do not load ({error})"
    ) from None

__all__ = ["binding", "extending", "ir", "llvmlite", "numba"]
