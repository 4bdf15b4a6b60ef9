"""The Python side of Worker.java, which describes the messages."""

import ast
import gc
import inspect
import json
import os
import re
import socket
import struct
import sys
import traceback
import types
import warnings

from kindling_refusal import Refusal

DONE, FRAME, UNNAMED, NEXT, WARNING, FAILED, REFUSED = range(1, 8)
MAX_WARNINGS = 50
ITERATOR_NAME = re.compile(r"it|(\w+_)?(iter|iterator|batches|frames|pdfs|dfs)")
KEY_NAME = re.compile(r"_?(k|g|grp|group|name|(\w+_)?keys?|)")


class Channel:
    def __init__(self):
        self.socket = socket.create_connection(("127.0.0.1", int(os.environ.pop("KINDLING_PORT"))))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(os.environ.pop("KINDLING_TOKEN").encode())
        self.input = self.socket.makefile("rb", 1 << 16)
        self.outbox = []

    def receive(self):
        sizes = self.input.read(8)
        if len(sizes) < 8:
            os._exit(0)
        return self.input.read(struct.unpack("<ii", sizes)[1]).decode().split("\0")[:-1]

    def post(self, kind, body=b""):
        self.outbox += (struct.pack("<ii", kind, len(body)), body)

    def post_words(self, kind, words):
        text = "".join(str(word).replace("\0", "\\x00") + "\0" for word in words)
        self.post(kind, text.encode(errors="backslashreplace"))

    def send(self):
        self.socket.sendall(b"".join(self.outbox))
        self.outbox.clear()


class Worker:
    def __init__(self, channel):
        self.channel = channel
        self.home = os.getcwd()
        self.pid = os.getpid()
        self.marks = os.dup(2)
        self.warned = {}
        self.function = None
        self.values = {}
        warnings.showwarning = self.warn

    def warn(self, message, category, *place):
        if len(self.warned) < MAX_WARNINGS:
            self.warned[f"{category.__name__}: {message}"] = None

    def answer(self, work, *arguments):
        """Runs one call, and ends its reply."""
        ending = None
        try:
            work(*arguments)
        except Refusal as refusal:
            ending = REFUSED, refusal.args
        except BaseException as error:
            ending = FAILED, self.report(error)
        if os.getpid() != self.pid:
            os._exit(0)  # A child that the function forked must not answer too.
        for text in self.warned:
            self.channel.post_words(WARNING, [text])
        if self.warned:
            self.warned.clear()
            # This makes Python forget which warnings it has shown, so that the next group has its own.
            with warnings.catch_warnings():
                pass
        self.channel.post_words(*ending or (DONE, ()))
        os.write(self.marks, b"\x1e\x1f\n")
        self.channel.send()

    def report(self, error):
        """The class, the message, a note, and the name, file and line of each of the user's frames."""
        stack = traceback.extract_tb(error.__traceback__)
        frames = [(f.name, os.path.relpath(f.filename, self.home), f.lineno) for f in stack if self.is_users(f.filename)]
        try:
            message = str(error)
        except Exception:
            message = "(its message cannot be read)"
        notes = list(getattr(error, "__notes__", ()))
        if isinstance(error, SyntaxError) and self.is_users(error.filename or ""):
            message = error.msg
            frames.append(("<module>", os.path.relpath(error.filename, self.home), error.lineno or 0))
        elif isinstance(error, SystemExit):
            message = f"the function called exit({'' if error.code is None else repr(error.code)})"
        elif isinstance(error, MemoryError):
            message = "Python ran out of memory. " + message
        elif isinstance(error, ModuleNotFoundError):
            notes.append("A package travels if the script imports it by name, and is passed straight to the verb.")
        elif not self.is_users(stack[-1].filename) and stack[-1].filename != __file__:
            notes.append(f"in {stack[-1].name}() of {os.path.basename(stack[-1].filename)}")
        if error.__cause__ is not None:
            notes.append("caused by " + traceback.format_exception_only(type(error.__cause__), error.__cause__)[-1].strip())
        return [type(error).__name__, message, "\n".join(notes)] + [part for frame in reversed(frames) for part in frame]

    def is_users(self, filename):
        return filename.startswith(self.home + os.sep)

    def load(self, main, wanted, seed, packages, unmentioned, *value_words):
        global tables
        if packages:
            sys.path.insert(0, packages)
        try:
            import kindling_tables as tables
        except ImportError as error:
            raise Refusal(f"Python {sys.version.split()[0]} at {sys.executable} cannot import pandas and pyarrow: {error}",
                          "Install both, or name another Python with interpreter(...).")
        self.values = self.read_value(iter(value_words))
        sys.path.insert(0, self.home)
        sys.argv = [main]
        self.function = self.run_script(main, wanted)
        try:
            self.parameters = list(inspect.signature(self.function).parameters.values())
        except ValueError:
            self.parameters = []  # Some functions in C do not tell.
        if not any(p.kind is p.VAR_KEYWORD for p in self.parameters):
            names = [p.name for p in self.parameters]
            for name in unmentioned.split(","):
                if name and name not in names:
                    raise Refusal(f'with("{name}", ...) has no use: the script does not mention that name',
                                  "The function's parameters are: " + ", ".join(names))
        self.iterates = inspect.isgeneratorfunction(inspect.unwrap(self.function)) or any(
            ITERATOR_NAME.fullmatch(p.name) or "Itera" in str(p.annotation) for p in self.parameters[:1])
        gc.freeze()  # What has been loaded stays, so the collector need not look at it again.

    def read_value(self, words):
        kind = next(words)
        if kind == "null":
            return None
        if kind == "file":
            return next(words)
        if kind == "list":
            return [self.read_value(words) for _ in range(int(next(words)))]
        if kind in ("map", "record"):
            return dict(zip(self.read_value(words), self.read_value(words)))
        table = tables.read(self.channel.input)
        if kind == "frame":
            return tables.to_pandas(table)
        values = tables.to_values(table.column(0))
        return values[0] if kind == "single" else values

    def run_script(self, main, wanted):
        path = os.path.join(self.home, main)
        module = types.ModuleType(os.path.splitext(main)[0])
        sys.modules.setdefault(module.__name__, module)
        # A model that was pickled while this script was the main one looks for its classes there.
        sys.modules["__main__"].__getattr__ = lambda name: getattr(module, name)
        names = module.__dict__
        if main == "inline.py":
            names.update(pd=tables.pd, np=tables.np, pa=tables.pa)
        names.update(self.values, __file__=path, __given__=self.values)
        with open(path, "rb") as file:
            tree = ast.parse(file.read(), path)
        tree = ast.fix_missing_locations(Defaults(self.values).visit(tree))
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, path, "exec"), names)
        found = last and eval(compile(ast.Expression(last.value), path, "eval"), names)
        defined = [name for name in map(defined_name, tree.body) if callable(names.get(name))]
        functions = [name for name in defined if is_function(names[name])]
        if wanted:
            found = names.get(wanted)
        elif not callable(found) and functions:
            found = names[functions[-1]]
        if not callable(found):
            raise Refusal(f"{main} defines no function {wanted}".strip(),
                          "Its functions are: " + ", ".join(defined) if defined else "Write one, such as lambda df: len(df).")
        return found

    def signature(self, sides, key_names):
        """Whether the key comes first, and the arguments that go by name."""
        positional = [p for p in self.parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
        required = [p.name for p in positional if p.default is p.empty and p.name not in self.values]
        keyed = len(required) > sides and bool(KEY_NAME.fullmatch(required[0]) or required[0] in key_names)
        if keyed and not key_names:
            raise Refusal(f"the function takes the key `{required[0]}`, but there is no group",
                          "Call groupBy first. In a direct call, pass a Part.")
        if len(required) > sides + keyed:
            raise Refusal(f"the function's parameter `{required[sides + keyed]}` has no value",
                          "Give it one, as in with(name, value). For the group's key, make `key` the first parameter.")
        taken = {p.name for p in positional[:sides + keyed]}
        takes_any = any(p.kind is p.VAR_KEYWORD for p in self.parameters)
        return keyed, {name: value for name, value in self.values.items()
                       if name not in taken and (takes_any or any(p.name == name for p in self.parameters))}

    def call(self, request, index, frames):
        if request.signature is None:
            request.signature = self.signature(len(frames), request.keys.column_names if request.keys else [])
        keyed, named = request.signature
        result = self.function(request.key(index), *frames, **named) if keyed else self.function(*frames, **named)
        if isinstance(result, types.GeneratorType) and not self.iterates and request.streams:
            raise Refusal("the function returned a generator, but it is called for each batch",
                          "To get all batches as one iterator, write it with def and yield, or name its parameter `batches`.")
        for piece in result if isinstance(result, types.GeneratorType) else (result,):
            encoded = tables.encode(piece, request.wishes)
            if encoded is not None:
                self.channel.post(FRAME if encoded[0] else UNNAMED, encoded[1])
                if request.streams:
                    self.channel.send()

    def run_part(self, request, index, cutters):
        frames = [cutter.part(index) for cutter in cutters]
        if request.wishes.in_step:
            request.wishes.given = frames[0].copy(deep=False)
        self.call(request, index, [iter([frame]) for frame in frames] if self.iterates else frames)

    def batches(self):
        while True:
            self.channel.post(NEXT)
            self.channel.send()
            if self.channel.receive()[0] != "batch":
                return
            yield tables.to_pandas(tables.read(self.channel.input))

    def run_stream(self, request):
        for argument in [self.batches()] if self.iterates else self.batches():
            self.call(request, 0, [argument])

    def serve(self, kind, sizes, sides, grouped, in_step, shapes, *declared):
        parts = [[int(size) for size in part.split(",")] for part in sizes.split(";")]
        sides = 0 if kind == "stream" else int(sides)
        cutters = [tables.Cutter(self.channel.input, [part[side] for part in parts]) for side in range(sides)]
        keys = tables.read(self.channel.input) if grouped == "true" else None
        request = Request(kind == "stream", keys, tables.Wishes(json.loads(shapes), declared, in_step == "true"))
        if request.streams:
            self.answer(self.run_stream, request)
        else:
            for index in range(len(parts)):
                self.answer(self.run_part, request, index, cutters)


class Defaults(ast.NodeTransformer):
    """A top-level assignment to a name that has been given a value is only its default, unless it reads the name."""

    def __init__(self, given):
        self.given = given

    def visit_Assign(self, statement):
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        bound = {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        defaults = bound.intersection(self.given) - {node.id for node in names if isinstance(node.ctx, ast.Load)}
        restores = [ast.parse(f"{name} = __given__[{name!r}]").body[0] for name in sorted(defaults)]
        return restores if defaults and defaults == bound else [statement] + restores

    visit_AnnAssign = visit_Assign

    def visit_FunctionDef(self, definition):
        return definition

    visit_ClassDef = visit_AsyncFunctionDef = visit_FunctionDef


class Request:
    def __init__(self, streams, keys, wishes):
        self.streams = streams
        self.keys = keys
        self.wishes = wishes
        self.signature = None

    def key(self, index):
        return tuple(tables.to_values(column.slice(index, 1))[0] for column in self.keys.columns)


def defined_name(statement):
    if isinstance(statement, ast.FunctionDef):
        return statement.name
    targets = statement.targets if isinstance(statement, ast.Assign) else [getattr(statement, "target", None)]
    return targets[0].id if len(targets) == 1 and isinstance(targets[0], ast.Name) else None


def is_function(value):
    """A model may be callable too, but it is not what a script's last function means."""
    return inspect.isroutine(value) or hasattr(value, "__wrapped__") or type(value).__name__ == "partial"


def main():
    worker = Worker(Channel())
    worker.answer(worker.load, *worker.channel.receive())
    while True:
        worker.serve(*worker.channel.receive())


if __name__ == "__main__":
    main()
