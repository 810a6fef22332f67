"""Splitting a cell into compiled statements. It runs in the kernel, where its cost has a limit."""

import ast
import dis
import hashlib
import linecache
import re
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

_MEASURING = re.compile(r"\A\s*%%(time|capture|prun)\b.*")
_NOT_RUN = re.compile(
    r"get_ipython\(\)\.run_line_magic\('(pip|conda|mamba|uv|matplotlib|timeit)'"
    r"|get_ipython\(\)\.system\(.*\b(pip3?|conda|mamba) +(un)?install"
)
_LONGEST_COMPARED = 100_000  # characters of a cell
UNPARSABLE = SyntaxError, ValueError, RecursionError, MemoryError


class Parsed(NamedTuple):
    code: CodeType | Exception
    facts: dict[str, Any]
    """The fields of a `Statement`."""


def parse(place: str, source: str, compiler: Any) -> list[Parsed]:
    """A payoff comes whole, and then statement by statement."""
    source, name = TransformerManager().transform_cell(_MEASURING.sub("", source)), f"<{place}>"
    lines = source.splitlines(keepends=True)
    linecache.cache[name] = len(source), None, lines, name
    parsed = []
    with warnings.catch_warnings(action="ignore"):
        for node, in_payoff in _parts(body := ast.parse(source).body):
            magic = lines[node.lineno - 1].strip() if _calls(node, "get_ipython") else ""
            if _NOT_RUN.match(magic):
                continue
            code: CodeType | Exception
            digest = ""
            try:
                with compiler.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
                    if node is body[-1] and isinstance(node, ast.Expr):  # it becomes `_`
                        code = compiler(ast.Expression(node.value), name, "eval")
                    else:
                        code = compiler(ast.Module([node], []), name, "exec")
                binds, needs = _names(code)
                if len(source) < _LONGEST_COMPARED:
                    digest = hashlib.sha256(ast.dump(node).encode()).hexdigest()
            except UNPARSABLE as error:  # running it will say why
                code, binds, needs = error, {getattr(node, "name", "")} - {""}, set()
            needs |= set(re.findall(r"\w+", magic))  # as in %time check(...)
            facts = {"line": node.lineno, "binds": [*binds], "needs": [*needs], **_kind(node)}
            parsed.append(Parsed(code, facts | {"in_payoff": in_payoff, "digest": digest}))
    return parsed


def _parts(body: list[ast.stmt], in_payoff: bool = False) -> Iterator[tuple[ast.stmt, bool]]:
    for node in body:
        if isinstance(node, ast.ImportFrom):  # an older notebook may ask for a name that is gone
            for name in node.names:
                one = ast.ImportFrom(node.module, [name], node.level)
                yield ast.copy_location(one, node), in_payoff
        else:
            yield node, in_payoff
        if isinstance(node, ast.If) and _calls(node.test, "ready"):
            yield from _parts(node.body, True)


def _calls(node: ast.AST, name: str) -> bool:
    """Whether `node` begins with a call of that function."""
    inner: Any = node
    while isinstance(inner, ast.Expr | ast.BoolOp | ast.Call | ast.Attribute):
        if isinstance(inner, ast.Call) and getattr(inner.func, "id", None) == name:
            return True
        inner = next(part for part in ast.iter_child_nodes(inner) if isinstance(part, ast.expr))
    return False


def _kind(node: ast.stmt) -> dict[str, str]:
    match node:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(task)), answer])):
            plain = isinstance(answer, ast.Name) and answer.id == task
            return {"kind": "check", "task": task if plain else ""}
        case ast.If(test) if _calls(test, "ready"):
            return {"kind": "payoff"}
        case _ if _is_stub(node):
            return {"kind": "stub"}
        case ast.Import() | ast.ImportFrom():
            return {"kind": "import"}
        case ast.FunctionDef() | ast.ClassDef():
            return {"kind": "definition"}
    return {"kind": "other"}


def _names(code: CodeType) -> tuple[set[str], set[str]]:
    """The global names that a statement binds, and those that it or its functions use.

    They are read from its instructions, which say the same on every version of Python.
    """
    binds, needs, codes = set(), set(), [code]
    for each in codes:  # grows as it goes
        codes += [inner for inner in each.co_consts if isinstance(inner, CodeType)]
        needs |= {"check"} & {*each.co_names}  # also as `checks.check`, or under another name
        for step in dis.get_instructions(each):
            if each is code and step.opname in ("STORE_NAME", "STORE_GLOBAL"):
                binds.add(step.argval)
            elif step.opname.endswith(("_NAME", "_GLOBAL", "_GLOBALS")):
                local = step.opname in ("STORE_NAME", "IMPORT_NAME")
                needs |= set() if local else {step.argval}
    return binds, needs


def _is_stub(node: ast.stmt) -> bool:
    """Whether this is a definition as it was handed out, with no answer in it."""
    match node:
        case ast.Assign(value=ast.Constant(value)):
            return value is ...
        case ast.ClassDef(body=body):
            methods = [inner for inner in body if isinstance(inner, ast.FunctionDef)]
            return any(_is_stub(one) and any(map(_gives_up, one.body)) for one in methods)
        case ast.FunctionDef(body=body):
            return all(_is_idle(line) or _gives_up(line) for line in body)
    return False


def _is_idle(line: ast.stmt) -> bool:
    constant = isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
    return constant or isinstance(line, ast.Pass)


def _gives_up(line: ast.stmt) -> bool:
    raised = line.exc if isinstance(line, ast.Raise) else None
    return getattr(getattr(raised, "func", raised), "id", None) == "NotImplementedError"
