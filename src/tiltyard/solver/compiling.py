"""Kernels: loops that are written once, and run as plain Python until compiling repays its cost.

The two ways may differ in a number's last digits. That is too little to change what a seed gives.
"""

import hashlib
import threading
from collections.abc import Callable
from functools import cache, cached_property
from math import inf
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

SOLVER = Path(__file__).parent
PLAIN_STEPS = 2.5e6  # multiplications: in plain Python, about as long as loading compiled kernels


class Allowance:
    """The steps that may still be run as plain Python. Once it has refused, it always does."""

    def __init__(self, steps: float) -> None:
        self.left, self.lock = steps, threading.Lock()

    def spend(self, steps: float) -> bool:
        with self.lock:
            self.left -= steps
            return self.left > 0


_allowance = Allowance(PLAIN_STEPS)
_loading = threading.Lock()


def always_compile() -> None:
    """From now on, run no kernel as plain Python: for bulk work, and for what must repeat."""
    _allowance.spend(inf)


def compiled(steps: Callable[..., float] | None = None, **options: Any) -> Callable[[F], F]:
    """Make a kernel, with `numba.njit`'s options. It may call those of its own folder or this one.

    `steps` estimates a call's work from its arguments, as a call can't be stopped once begun.
    A kernel without it runs as plain Python only inside another that does.
    """

    def kernel(function: F) -> F:
        return cast(F, Kernel(function, steps, options))

    return kernel


class Kernel:
    # As a slot, `__call__` can be set to the compiled code, which leaves no Python in between.
    __slots__ = ("__call__", "__dict__")

    def __init__(
        self, function: Any, steps: Callable[..., float] | None, options: dict[str, Any]
    ) -> None:
        self.function, self.steps, self.options = function, steps, options
        self.digest = _digest(Path(function.__code__.co_filename).parent)
        self._dispatcher: Any = None
        self.__call__: Callable[..., Any] = self._choose

    def _choose(self, *args: Any) -> Any:
        if self.steps and _allowance.spend(self.steps(*args)):
            return self.plain(*args)
        always_compile()
        self.__call__ = self.dispatcher
        return self.dispatcher(*args)

    @cached_property
    def plain(self) -> Callable[..., Any]:
        """The function, calling other kernels as plain Python too."""
        scope, code = dict(self.function.__globals__), self.function.__code__
        for name in code.co_names:
            if isinstance(called := scope.get(name), Kernel):
                scope[name] = called.plain
        return FunctionType(code, scope)

    @property
    def dispatcher(self) -> Any:
        from tiltyard.solver.machine_code import jit  # importing Numba takes half a second

        with _loading:
            if self._dispatcher is None:
                self._dispatcher = jit(self.function, self.digest, self.options)
        return self._dispatcher

    # What Numba asks of a kernel that another calls, to type it and to inline it.
    _numba_type_ = property(lambda self: self.dispatcher._numba_type_)
    targetoptions = property(lambda self: self.dispatcher.targetoptions)
    py_func = property(lambda self: self.function)


@cache
def _digest(package: Path) -> str:
    """Numba notices changes only in a function's own file, so its cache is named for them all."""
    sources = sorted({*SOLVER.glob("*.py"), *package.glob("*.py")})
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
