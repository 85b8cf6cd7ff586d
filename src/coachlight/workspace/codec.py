"""Results to a file and back, without pickle: reading builds only plain values and Coachlight's own result types.

A file is an uncompressed zip, whose checksums show damage. It holds a JSON tree in which anything but a JSON
scalar is `[tag, *parts]`, and one numbered member for each block of bytes.
"""

import json
import re
from collections.abc import Collection
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from importlib import import_module
from operator import attrgetter
from typing import Any, BinaryIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import BaseModel

_TREE = "tree.json"
_OWN_MODULE = re.compile(r"coachlight(\.[a-z]\w*)+")
_SCALARS = frozenset({type(None), bool, int, float, str})
_COLLECTIONS = {kind.__name__: kind for kind in (tuple, list, set, frozenset)}
_SPARSE = ("csr_matrix", "csr_array")


def write(value: Any, file: BinaryIO) -> None:
    """Raises TypeError for a value that would not come back as it is."""
    with ZipFile(file, "w") as archive:
        archive.writestr(_TREE, json.dumps(_Writer(archive).encode(value)))


def read(file: BinaryIO, without: Collection[str] = ()) -> Any:
    """The fields named in `without`, such as "Cohort.messages", are not read and hold None."""
    with ZipFile(file) as archive:
        return _Reader(archive, without).decode(json.loads(archive.read(_TREE)))


class _Writer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive

    def encode(self, value: Any) -> Any:
        return value if type(value) in _SCALARS else [self.encode(part) for part in self._parts(value)]

    def _parts(self, value: Any) -> tuple[Any, ...]:
        """A tag, and the simpler values that the reader puts together again."""
        kind = type(value)
        if kind in _COLLECTIONS.values():
            return kind.__name__, *value
        if kind is dict:
            return "dict", list(value), list(value.values())
        if kind in (bytes, memoryview):  # a view spares large arrays a copy
            member = str(len(self._archive.filelist))
            self._archive.writestr(member, value)
            return "bytes", member
        if value is pd.NA or value is pd.NaT:
            return ("NA",) if value is pd.NA else ("NaT",)
        if kind is pd.Timestamp:
            return "timestamp", value.to_datetime64(), value.tz and str(value.tz)
        if kind in (date, datetime):
            return kind.__name__, value.isoformat()
        if isinstance(value, np.generic):
            return "scalar", np.asarray(value)
        if kind is np.ndarray and value.dtype == object:
            return "objects", value.shape, list(value.flat)
        if kind is np.ndarray and value.dtype.names is None:
            return "array", value.shape, value.dtype.str, value.ravel().view(np.uint8).data
        if kind.__name__ in _SPARSE:
            return "sparse", kind.__name__, value.shape, value.data, value.indices, value.indptr
        if isinstance(value, BaseModel) and _is_own(kind):
            return "settings", kind.__module__, kind.__qualname__, value.model_dump(exclude_unset=True)
        if _is_result(kind):
            given = {name: getattr(value, name) for name in _init_fields(kind)}
            return "result", kind.__module__, kind.__qualname__, given
        return _pandas_parts(value)


def _pandas_parts(value: Any) -> tuple[Any, ...]:
    # Column by column, because Arrow alone turns tuples into arrays and column labels into text.
    match value:
        case pd.DataFrame() if _is_matrix(value):
            return "matrix", value.to_numpy().T, value.index, value.columns
        case pd.DataFrame():
            return "frame", [_values(column) for _, column in value.items()], value.index, value.columns
        case pd.Series():
            return "series", _values(value), value.index, value.name
        case pd.RangeIndex():
            return "range", value.start, value.stop, value.step, value.name
        case pd.MultiIndex():
            return "levels", list(value.levels), list(value.codes), list(value.names)
        case pd.Index():
            return "index", _values(value), value.name
        case pd.Categorical():
            return "categorical", value.codes, value.categories, value.ordered
        case pd.api.extensions.ExtensionArray():
            table, sink = pa.Table.from_pandas(pd.DataFrame({"values": value})), pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, table.schema) as stream:
                stream.write_table(table)
            return "arrow", memoryview(sink.getvalue())
    raise TypeError(f"A {type(value).__module__}.{type(value).__qualname__} cannot be stored.")


class _Reader:
    def __init__(self, archive: ZipFile, without: Collection[str]) -> None:
        self._archive, self._without = archive, without

    def decode(self, node: Any) -> Any:
        match node:
            case ["result", _, name, ["dict", keys, values]]:
                values[:] = (
                    None if f"{name}.{key}" in self._without else value for key, value in zip(keys, values, strict=True)
                )
        return self._build([self.decode(part) for part in node]) if type(node) is list else node

    def _build(self, parts: list[Any]) -> Any:
        match parts:
            case [tag, *items] if tag in _COLLECTIONS:
                return _COLLECTIONS[tag](items)
            case ["dict", keys, values]:
                return dict(zip(keys, values, strict=True))
            case ["bytes", member]:
                return self._archive.read(member)
            case ["NA" | "NaT" as missing]:
                return getattr(pd, missing)
            case ["timestamp", moment, zone]:
                return pd.Timestamp(moment, tz="UTC").tz_convert(zone)
            case ["date", text]:
                return date.fromisoformat(text)
            case ["datetime", text]:
                return datetime.fromisoformat(text)
            case ["scalar", array]:
                return array[()]
            case ["objects", shape, items]:
                return np.fromiter(items, object, len(items)).reshape(shape)
            case ["array", shape, dtype, content]:
                return np.frombuffer(content, dtype).reshape(shape).copy()
            case ["sparse", name, shape, *arrays] if name in _SPARSE:
                return getattr(import_module("scipy.sparse"), name)(tuple(arrays), shape=shape)
            case ["settings", module, name, given] if issubclass(kind := _own_class(module, name), BaseModel):
                return kind.model_validate(given)
            case ["result", module, name, given] if _is_result(kind := _own_class(module, name)):
                # A default must not stand in for a field that was added since.
                if given.keys() == set(_init_fields(kind)):
                    return kind(**given)
        return _build_pandas(parts)


def _build_pandas(parts: list[Any]) -> Any:
    # Each dtype is named, or pandas would take a column of objects for text.
    match parts:
        case ["matrix", array, index, columns]:
            return pd.DataFrame(array.T, index, columns, copy=False)
        case ["frame", arrays, index, columns]:
            series = {at: pd.Series(values, dtype=values.dtype, copy=False) for at, values in enumerate(arrays)}
            return pd.DataFrame(series, pd.RangeIndex(len(index))).set_axis(index).set_axis(columns, axis=1)
        case ["series", values, index, name]:
            return pd.Series(values, index, values.dtype, name, copy=False)
        case ["range", start, stop, step, name]:
            return pd.RangeIndex(start, stop, step, name=name)
        case ["levels", levels, codes, names]:
            return pd.MultiIndex(levels, codes, names=names)
        case ["index", values, name]:
            return pd.Index(values, values.dtype, name=name, tupleize_cols=False)
        case ["categorical", codes, categories, ordered]:
            return pd.Categorical.from_codes(codes, categories, ordered)
        case ["arrow", content]:
            return pa.ipc.deserialize_pandas(content)["values"].array
    raise ValueError(f"A stored '{parts[0]}' has a shape that this release does not know.")


def _values(column: pd.Series | pd.Index) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _is_matrix(frame: pd.DataFrame) -> bool:
    dtypes = set(frame.dtypes)
    return len(dtypes) == 1 and all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes)


def _is_own(kind: type) -> bool:
    return _OWN_MODULE.fullmatch(kind.__module__) is not None


def _is_result(kind: Any) -> bool:
    return _is_own(kind) and is_dataclass(kind) and attrgetter("__dataclass_params__.frozen")(kind)


def _init_fields(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if field.init]


def _own_class(module: str, name: str) -> type:
    kind = attrgetter(name)(import_module(module)) if _OWN_MODULE.fullmatch(module) else None
    if not (isinstance(kind, type) and _is_own(kind)):
        raise ValueError(f"{module}.{name} is not one of Coachlight's types.")
    return kind
