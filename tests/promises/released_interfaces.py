"""Describes the options of the commands, those of UCI, and the Python names, as plain data."""

import dataclasses
import inspect
import re
import types
import typing
from collections.abc import Mapping
from functools import reduce

import tabiya
import tabiya.engine

_OPTION = re.compile(r"^  (-[\w-]+(?:, -[\w-]+)*)( \S+)?(?:  |$)", re.MULTILINE)
_UCI_OPTION = re.compile(r"option name (.+) type (\w+) default (\S*)(?: min (\S+) max (\S+))?")

#: Besides what each module exports.
_METHODS = {
    "Advice": ["to_dict"],
    "Advisor": ["advise", "close", "__enter__", "__exit__"],
    "engine.Engine": ["search", "stop", "clear"],
}
#: Its type is internal, and the manual does not give it.
_INTERNAL_PARAMETERS = {("Advisor", "progress")}


def commands(user, command=""):
    """Each command with its options, from the help. One that takes a value ends in `=`."""
    head, _, listed = user.run(f"{command} --help").partition("\nCommands:\n")
    options = [
        name + "=" * bool(value)
        for names, value in _OPTION.findall(head.partition("\nOptions:\n")[2])
        for name in names.split(", ")
    ]
    found = {f"tabiya {command}".strip(): " ".join(options)}
    for name in re.findall(r"^  (\S+)", listed, re.MULTILINE):
        found |= commands(user, f"{command} {name}".strip())
    return found


def uci_options(user):
    return {
        name: {"type": kind, "default": default}
        | ({"min": int(low), "max": int(high)} if low else {})
        for name, kind, default, low, high in _UCI_OPTION.findall(user.run("uci", "uci\nquit\n"))
    }


def named(name):
    return reduce(getattr, name.split("."), tabiya)


def exported():
    return [*tabiya.__all__, *(f"engine.{name}" for name in tabiya.engine.__all__)]


def parameters(name):
    """In order, each with its kind and the default, if it has one."""
    return {
        each.name: each.kind.description
        + ("" if each.default is each.empty else f" = {each.default!r}")
        for each in inspect.signature(named(name)).parameters.values()
        if (name, each.name) not in _INTERNAL_PARAMETERS
        and each.name != "self"
        and each.kind is not each.VAR_POSITIONAL
    }


def fields(name):
    """The types of a dataclass's fields by path, with no names of internal classes."""
    found = {}

    def describe(path, hint, within):
        origin, arguments = typing.get_origin(hint), typing.get_args(hint)
        if origin in (types.UnionType, typing.Union):
            return " | ".join(sorted({describe(path, each, within) for each in arguments}))
        if origin is typing.Literal:
            return type(arguments[0]).__name__
        if origin in (tuple, list, Mapping, dict):
            item = arguments[0 if origin in (tuple, list) else 1]
            return f"{origin.__name__}[{describe(f'{path}[]', item, within)}]"
        if dataclasses.is_dataclass(hint) and hint.__module__.startswith("tabiya"):
            if within.count(hint) < 2:
                hints = typing.get_type_hints(hint)
                for field in dataclasses.fields(hint):
                    inner = f"{path}.{field.name}"
                    found[inner] = describe(inner, hints[field.name], [*within, hint])
            return "frozen" if hint.__dataclass_params__.frozen else "mutable"
        return "None" if hint is type(None) else hint.__name__

    found[name] = describe(name, named(name), [])
    return dict(sorted(found.items()))


def python():
    errors = [name for name in exported() if name.endswith("Error")]
    methods = [f"{name}.{method}" for name, some in _METHODS.items() for method in some]
    called = [name for name in exported() if name not in [*errors, "Advice"]] + methods
    return {
        "exported": exported(),
        "parameters": {name: parameters(name) for name in called},
        "fields": {n: fields(n) for n in exported() if dataclasses.is_dataclass(named(n))},
    }
