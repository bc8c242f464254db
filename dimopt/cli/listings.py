"""The text of `--list-passes` and `--show-interfaces`."""

from __future__ import annotations

from dimopt.ir.interfaces import INTERFACES
from dimopt.ir.registry import all_ops, load_installed_plugins
from dimopt.passes.table import UPSTREAM_NAMES, find_pass, pass_names


def passes() -> str:
    lines = []
    for name in pass_names():
        kind = find_pass(name)
        summary = (kind.__doc__ or "").partition("\n")[0]
        lines.append(f"{name:32}{summary}")
        lines += [f"  {key + '=':30}{option.description}" for key, option in kind.options().items()]
        lines += [f"  also named {other}" for other, ours in UPSTREAM_NAMES.items() if ours == name]
    return "\n".join(lines)


def interfaces() -> str:
    load_installed_plugins()
    kinds = [kind for name, kind in all_ops().items() if name == kind.name]
    width = max(len(kind.name) for kind in kinds)
    lines = []
    for kind in kinds:
        cells = [each.name if each.load(kind) else "-".ljust(len(each.name)) for each in INTERFACES]
        lines.append(f"{kind.name:{width}}  {' '.join(cells)}".rstrip())
    return "\n".join(lines)
