"""gdb commands for corobench's coroutines: `info coroutines` and `coro bt`.

It only reads, so it works on a core, and cannot disturb a live program. All that it knows of the
library's memory comes from the table that coro/tools/debugger.c puts in the program.
"""
import contextlib
import functools
import itertools
import re
import struct
from typing import Any, Callable, Iterator, NamedTuple, Optional

import gdb
import gdb.unwinder

Registers = dict[str, int]  # the program counter first, then the stack pointer

FACT = struct.Struct("<24s4i")
CONSTANT, WORD, BEHIND, ADDRESS_BEHIND = range(4)


class Place(NamedTuple):
    """Where a switch leaves one register; see debugger.h."""
    register: str
    member: int
    position: int
    kind: int
    is_scrambled: int


def run(command: str) -> str:
    return str(gdb.execute(command, to_string=True))


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


def number_at(address: int, size: int) -> int:
    return int.from_bytes(read(address, size), "little")


def address_of(symbol: str) -> int:
    text = run(f"with language c -- output/x (unsigned long) &{symbol}")
    return int(re.findall("0x[0-9a-f]+", text)[0], 16)  # a warning about the language may follow


def function_at(address: int) -> str:
    found = re.match(r"(.*) in section \S+( of .*)?$", run(f"info symbol {address}"))
    return found[1] if found else hex(address)


def frames() -> Iterator[Any]:
    frame = gdb.newest_frame()
    while frame:
        yield frame
        frame = frame.older()


def register_of(frame: Any, name: str) -> int:
    value = frame.read_register(name)
    return int(int(value) % (1 << 8 * value.type.sizeof))


def each_thread() -> Iterator[Any]:
    """Selects each stopped thread in turn."""
    for thread in sorted(gdb.selected_inferior().threads(), key=lambda thread: int(thread.num)):
        if thread.is_stopped():
            thread.switch()
            yield thread


@contextlib.contextmanager
def keeping_selection() -> Iterator[None]:
    thread = gdb.selected_thread()
    if not thread or not thread.is_stopped():
        raise gdb.GdbError("This needs a stopped program or a core.")
    level = gdb.selected_frame().level()
    try:
        yield
    except gdb.error as error:
        raise gdb.GdbError(str(error)) from None
    finally:
        thread.switch()
        for frame in itertools.islice(frames(), level, level + 1):
            frame.select()


class Detour(gdb.unwinder.Unwinder):  # type: ignore
    """Tells gdb that the selected thread's innermost function was called from a coroutine's yield.
    gdb then unwinds the coroutine itself. Setting registers would do too, but not in a core."""

    def __init__(self) -> None:
        super().__init__("corobench")
        self.enabled = False
        self.registers: Registers = {}
        self.innermost = 0

    def __call__(self, pending: Any) -> Any:
        if not self.registers or pending.level() != self.innermost:
            return None
        # gdb wants a callee's frame to lie below its caller's.
        info = pending.create_unwind_info(FrameId(gdb.Value(16), pending.read_register("pc")))
        for name, value in self.registers.items():
            info.add_saved_register(name, gdb.Value(value).cast(pending.read_register(name).type))
        return info

    @contextlib.contextmanager
    def to(self, registers: Registers) -> Iterator[int]:
        """Gives the level of the coroutine's first frame."""
        self.innermost = next(f.level() for f in frames() if f.type() != gdb.INLINE_FRAME)
        try:
            self.registers, self.enabled = registers, True
            gdb.invalidate_cached_frames()
            yield self.innermost + 1
        finally:
            self.registers, self.enabled = {}, False
            gdb.invalidate_cached_frames()


class FrameId(NamedTuple):
    sp: Any
    pc: Any


DETOUR = Detour()
gdb.unwinder.register_unwinder(None, DETOUR, replace=True)


def describe_frames(options: str, first: int = 0, end: Optional[int] = None) -> list[str]:
    """gdb's own text for each of these frames, without its number."""
    text = run(f"backtrace -no-filters -past-main -past-entry {options} {end or ''}")
    described = re.split(r"^#\d+ +", text, flags=re.MULTILINE)[1 + first:]
    # Beyond this function are a library's trampolines, past which gdb may make frames up.
    return next((described[:i + 1] for i, frame in enumerate(described)
                 if re.match(r"(\S+ in )?coro_context_main ", frame)), described)


class Library:
    """One backend's state in the program, as it is at this stop."""

    def __init__(self, name: str, process: int, word_size: int) -> None:
        self.name, self.process, self.word_size = name, process, word_size
        self.facts: dict[str, int] = {}
        self.places: dict[str, list[Place]] = {}
        self.unreadable = 0
        self.function_at = functools.lru_cache(maxsize=None)(function_at)
        table, heading = self.word(process), ""
        for address in itertools.count(table, FACT.size):
            padded, value, position, kind, is_scrambled = FACT.unpack(read(address, FACT.size))
            fact = padded.rstrip(b"\0").decode("ascii", "replace")
            if address == table and (fact, value) != ("format", 1):
                raise gdb.GdbError(f"This script cannot read corobench's {name}. Use the one that "
                                   "came with it, and the very program and libraries that ran.")
            if not fact:
                break
            if kind == CONSTANT:
                self.facts[fact], heading = value, fact
            else:
                place = Place(fact, value, position, kind, is_scrambled)
                self.places.setdefault(heading, []).append(place)

    def word(self, address: int) -> int:
        return number_at(address, self.word_size)

    def words(self, address: int, count: int) -> tuple[int, ...]:
        if count <= 0:
            return ()
        code = "Q" if self.word_size == 8 else "I"
        return struct.unpack(f"<{count}{code}", read(address, count * self.word_size))

    def field(self, address: int, fact: str, size: int = 0) -> int:
        return number_at(address + self.facts[fact], size or self.word_size)

    def chain(self, address: int, link: str) -> Iterator[int]:
        seen = set()
        while address and address not in seen:
            seen.add(address)
            yield address
            address = self.field(address, link)

    def in_each_thread(self, symbol: str) -> list[tuple[Any, int]]:
        """The address of one of the library's thread-locals."""
        found = []
        for thread in each_thread():
            try:
                found.append((thread, address_of(f"coro_shared_{symbol}_{self.name}")))
            except gdb.error as error:
                if "has not yet allocated" not in str(error):
                    raise gdb.GdbError(f"This backend needs thread-locals. {error}") from None
        return found


def libraries() -> list[Library]:
    """Those that have been used. Where plugins each hold a copy, only one copy has been."""
    word_size = gdb.newest_frame().read_register("sp").type.sizeof
    symbols = re.findall(r"^(0x[0-9a-f]+) +(?:local_)?coro_shared_process_(\w+)$",
                         run("info variables -q coro_shared_process_"), re.MULTILINE)
    if not symbols:
        raise gdb.GdbError("No corobench library is loaded, or its symbols have been removed.")
    return [Library(name, int(address, 16), word_size) for address, name in sorted(set(symbols))
            if number_at(int(address, 16), word_size)]


class Coroutine:
    def __init__(self, backend: "Backend", handle: int) -> None:
        library = backend.library
        self.backend, self.handle = backend, handle
        self.number: Optional[int] = None
        tag = library.field(handle, "coro.state") & library.facts["state.tags"]
        if tag >= library.facts["state.running"]:
            self.state = "running"
        elif tag == library.facts["state.done"]:
            self.state = "done"
        else:
            self.state = "suspended" if backend.has_started(handle) else "new"

    def body(self) -> str:
        library = self.backend.library
        if "coro.body" not in library.facts:
            return "(not kept)"
        return library.function_at(library.field(self.handle, "coro.body"))

    def full_state(self) -> str:
        return self.backend.how_it_runs(self) if self.state == "running" else self.state

    def backtrace(self, options: str) -> list[str]:
        if self.state in ("new", "done"):
            raise gdb.GdbError(f"It has {'finished' if self.state == 'done' else 'not started'}.")
        return self.backend.backtrace(self, options)


class Backend:
    """What can be told of any backend. Each subclass is one way of keeping coroutines."""
    limit = ("keeps no list of its coroutines. Give a handle, or an array of them: "
             "`info coroutines EXPRESSION` or `coro bt EXPRESSION`")

    def __init__(self, library: Library) -> None:
        self.library = library

    def handles(self) -> Iterator[int]:
        return iter(())

    @functools.cached_property
    def listed(self) -> list[Coroutine]:
        return [Coroutine(self, handle) for handle in self.handles()]

    def has_started(self, handle: int) -> bool:
        return bool(self.library.field(handle, "coro.started", 2))

    def thread_of(self, coroutine: Coroutine) -> Any:
        return None

    def how_it_runs(self, coroutine: Coroutine) -> str:
        thread = self.thread_of(coroutine)
        return f"running in thread {thread.num}" if thread else "running"

    def backtrace(self, coroutine: Coroutine, options: str) -> list[str]:
        thread = self.thread_of(coroutine)
        if not thread:
            return self.saved_backtrace(coroutine, options)
        thread.switch()
        return describe_frames(options)

    def saved_backtrace(self, coroutine: Coroutine, options: str) -> list[str]:
        raise gdb.GdbError("This backend does not say where it saves registers.")


class Threads(Backend):
    limit = "shows only the coroutines that have started and not finished, which are threads"

    @functools.cached_property
    def threads(self) -> dict[int, Any]:
        return {self.library.field(address, "thread.coroutine"): thread
                for thread, address in self.library.in_each_thread("thread")}

    def handles(self) -> Iterator[int]:
        return filter(None, self.threads)

    def thread_of(self, coroutine: Coroutine) -> Any:
        return self.threads.get(coroutine.handle)


class Stackless(Backend):
    def saved_backtrace(self, coroutine: Coroutine, options: str) -> list[str]:
        library = self.library
        return [f"{library.function_at(library.field(frame, 'frame.body'))}, "
                f"called with {library.field(frame, 'frame.arg'):#x}\n"
                for frame in library.chain(library.field(coroutine.handle, "frames.top"),
                                           "frame.caller")]


class Switching(Backend):
    """Coroutines that run on their resumers' threads, on another stack."""

    @functools.cached_property
    def stack_pointers(self) -> list[tuple[Any, int]]:
        """Each thread's, and those that its signal handlers interrupted."""
        found = []
        for thread in each_thread():
            found.append((thread, register_of(gdb.newest_frame(), "sp")))
            with contextlib.suppress(gdb.error):
                found += [(thread, register_of(frame.older(), "sp"))
                          for frame in itertools.islice(frames(), 100)
                          if frame.type() == gdb.SIGTRAMP_FRAME and frame.older()]
        return found

    def thread_on(self, stack: range) -> Any:
        return next((thread for thread, sp in self.stack_pointers if sp in stack), None)

    def saved(self, handle: int, whose: str) -> Registers:
        library, registers = self.library, {}
        for place in library.places.get(f"{whose} registers", []):
            start = handle if place.kind == WORD else library.word(handle + place.member)
            address = start + place.position * library.word_size
            value = address if place.kind == ADDRESS_BEHIND else library.word(address)
            registers[place.register] = self.unscrambled(value) if place.is_scrambled else value
        return registers

    def unscrambled(self, value: int) -> int:
        key = self.library.word(register_of(gdb.newest_frame(), "fs_base") + 0x30)
        return (value >> 17 | value << 47) % (1 << 64) ^ key


def stack_pointer(registers: Registers) -> int:
    return list(registers.values())[1] if registers else 0


class OwnStacks(Switching):
    def stack_of(self, coroutine: Coroutine) -> range:
        """With its guard, where an overflow leaves the stack pointer."""
        raise NotImplementedError

    def thread_of(self, coroutine: Coroutine) -> Any:
        return self.thread_on(self.stack_of(coroutine))

    @functools.cached_property
    def resumers(self) -> list[tuple[Coroutine, Registers]]:
        """What each running coroutine will go back to."""
        found = []
        for coroutine in self.listed:
            with contextlib.suppress(gdb.MemoryError):  # in mid-switch, it may have no resumer yet
                if coroutine.state == "running":
                    found.append((coroutine, self.saved(coroutine.handle, "resumer's")))
        return found

    def resumed_by(self, outer: Coroutine) -> Optional[tuple[Coroutine, Registers]]:
        stack = self.stack_of(outer)
        return next(((inner, registers) for inner, registers in self.resumers
                     if inner is not outer and stack_pointer(registers) in stack), None)

    def how_it_runs(self, coroutine: Coroutine) -> str:
        resumed = None if self.thread_of(coroutine) else self.resumed_by(coroutine)
        return f"resuming {resumed[0].number}" if resumed else super().how_it_runs(coroutine)

    def saved_backtrace(self, coroutine: Coroutine, options: str) -> list[str]:
        if not self.library.places:
            return super().saved_backtrace(coroutine, options)
        if coroutine.state == "suspended":
            registers = self.saved(coroutine.handle, "own")
        elif resumed := self.resumed_by(coroutine):
            registers = resumed[1]
        else:
            raise gdb.GdbError("No thread is on its stack: it is being switched or freed, or its "
                               "thread has ended.")
        if stack_pointer(registers) not in self.stack_of(coroutine):
            raise gdb.GdbError("Its saved stack pointer is outside its stack.")
        with DETOUR.to(registers) as first:
            return describe_frames(options, first)


class Pooled(OwnStacks):
    """Every stack that is mapped, and is in no list of free ones, has a coroutine at its top."""
    limit = ""

    def free_stacks(self) -> Iterator[int]:
        library, facts = self.library, self.library.facts
        for size_class in range(facts["size_classes"]):
            idle = library.process + facts["process.idle"] + size_class * facts["idle.size"]
            yield from library.words(library.field(idle, "idle.slots"),
                                     library.field(idle, "idle.count"))
        for thread in library.chain(library.field(library.process, "process.enrolments"),
                                    "enrolment.next"):
            caches = library.words(thread + facts["enrolment.caches"], facts["size_classes"])
            for cache in filter(None, caches):
                bottom = library.field(cache, "cache.bottom")
                size = library.field(cache, "cache.top") - bottom
                yield from library.words(bottom, size // library.word_size)

    def stacks(self) -> Iterator[int]:
        library = self.library
        newest = library.field(library.process, "process.chunks")
        for chunk in reversed(list(library.chain(newest, "chunk.next"))):
            base = -library.field(chunk, "chunk.negated_base") % (1 << 8 * library.word_size)
            stride = library.field(chunk, "chunk.stride")
            vacant = library.field(chunk, "chunk.vacant", 4)
            for slot in range(library.field(chunk, "chunk.slots", 4) if base else 0):
                if not vacant >> slot & 1:
                    below_end = library.field(chunk + 2 * slot, "chunk.record_to_end", 2)
                    yield base + (slot + 1) * stride - below_end

    def handles(self) -> Iterator[int]:
        library, free = self.library, set(self.free_stacks())
        for stack in self.stacks():
            if stack in free:
                continue
            try:
                has_record = library.field(stack, "stack.low")
            except gdb.MemoryError:
                has_record = 0
            if not has_record:
                library.unreadable += 1
            elif library.field(stack, "stack.use", 1) != library.facts["use.borrowed"]:
                yield stack - library.facts["coro.to_stack"]

    def stack_of(self, coroutine: Coroutine) -> range:
        size = self.library.field(coroutine.handle, "coro.stack_size") + self.library.facts["guard"]
        return range(coroutine.handle - size, coroutine.handle + 1)


class Lent(OwnStacks):
    """Each coroutine runs on the stack of a sleeping thread, its lender."""
    limit = "leaves out a finished coroutine whose lender has ended"

    def handles(self) -> Iterator[int]:
        library = self.library
        lending = library.field(library.process, "process.lending")
        lenders = library.chain(lending and library.field(lending, "lending.all"), "lender.next")
        return filter(None, [library.field(each, "lender.coroutine") for each in lenders][::-1])

    def stack_of(self, coroutine: Coroutine) -> range:
        low = self.library.field(coroutine.handle, "coro.stack_low")
        return range(low - self.library.facts["guard"],
                     low + self.library.field(coroutine.handle, "coro.stack_size"))


class Copying(Switching):
    """Each thread's coroutines share a stack, and all but its occupant have been copied away."""

    @functools.cached_property
    def shared_stacks(self) -> list[tuple[range, int]]:
        """Each with its occupant. A range ends where the frames do."""
        library, found = self.library, []
        for _, shared in library.in_each_thread("backend"):
            if end := library.field(shared, "shared.end"):
                found.append((range(end - library.facts["shared.size"], end),
                              library.field(shared, "shared.occupant")))
        return found

    def has_started(self, handle: int) -> bool:
        sp = stack_pointer(self.saved(handle, "own"))
        return all(sp != stack.stop + self.library.word_size for stack, _ in self.shared_stacks)

    def thread_of(self, coroutine: Coroutine) -> Any:
        return next((self.thread_on(stack) for stack, occupant in self.shared_stacks
                     if occupant == coroutine.handle), None)

    def saved_backtrace(self, coroutine: Coroutine, options: str) -> list[str]:
        library, registers = self.library, self.saved(coroutine.handle, "own")
        is_large = registers["rsp"] & library.facts["copy.is_large"]
        registers["rsp"] -= is_large
        for stack, occupant in self.shared_stacks:
            if registers["rsp"] not in stack:
                continue
            if occupant == coroutine.handle:
                distance = 0
            elif is_large:
                distance = library.field(coroutine.handle, "copy.large") - registers["rsp"]
            else:
                distance = coroutine.handle + library.facts["copy.small_end"] - stack.stop
            return self.moved_backtrace(registers, range(registers["rsp"], stack.stop), distance,
                                        options)
        raise gdb.GdbError("Its thread has ended, or it is being switched.")

    def moved_backtrace(self, registers: Registers, home: range, distance: int,
                        options: str) -> list[str]:
        """Saved frame pointers still point into `home`, so gdb is started afresh at each."""
        described: list[str] = []
        copy = range(home.start + distance, home.stop + distance + 1)
        registers["rsp"] += distance
        while registers["rsp"] in copy:
            registers["rbp"] += distance if registers["rbp"] in home else 0
            with DETOUR.to(registers) as first:
                for frame in itertools.islice(frames(), first, None):
                    registers = {name: register_of(frame, name) for name in registers}
                    if registers["rsp"] not in copy or (distance and registers["rbp"] in home):
                        described += describe_frames(options, first, frame.level())
                        break
                else:
                    return described + describe_frames(options, first)
        if registers["rsp"] != copy.stop - 1 + self.library.word_size:
            described[-1] += "Backtrace stopped: this frame holds an address from before the copy\n"
        return described


KINDS: dict[str, Callable[[Library], Backend]] = {
    "thread.coroutine": Threads, "process.chunks": Pooled, "frames.top": Stackless,
    "shared.occupant": Copying, "process.lending": Lent}


def backend_of(library: Library) -> Backend:
    return next((kind for fact, kind in KINDS.items() if fact in library.facts), Backend)(library)


def handles_in(expression: str) -> list[int]:
    value = gdb.parse_and_eval(expression)
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_ARRAY:
        return [int(value[i]) for i in range(kind.range()[0], kind.range()[1] + 1) if int(value[i])]
    return [int(value)]


def choose(which: str) -> tuple[list[Coroutine], list[str]]:
    """The coroutines that the user means, and remarks on those that are missing."""
    is_all = which in ("", "all")
    handles = [] if is_all or which.isdecimal() else handles_in(which)  # in the user's own frame
    backends = [backend_of(library) for library in libraries()]
    listed = [coroutine for backend in backends for coroutine in backend.listed]
    for number, coroutine in enumerate(listed, 1):
        coroutine.number = number
    if is_all:
        remarks = [f"{each.library.name} {each.limit}." for each in backends if each.limit]
        if unreadable := sum(each.library.unreadable for each in backends):
            remarks.append(f"Stacks that cannot be read, and are left out: {unreadable}.")
        return listed, remarks or ([] if listed else ["No coroutines."])
    if which.isdecimal():
        if not 1 <= int(which) <= len(listed):
            raise gdb.GdbError(f"There is no coroutine {which}. `info coroutines` lists them.")
        return [listed[int(which) - 1]], []
    by_handle = {coroutine.handle: coroutine for coroutine in listed}
    unlisted = [each for each in backends if each.limit]
    for handle in handles:
        if handle not in by_handle:
            if len(unlisted) != 1:
                raise gdb.GdbError(f"{handle:#x} is not among the coroutines that are listed.")
            by_handle[handle] = Coroutine(unlisted[0], handle)
    return [by_handle[handle] for handle in handles], []


class InfoCoroutines(gdb.Command):  # type: ignore
    """List corobench's coroutines, each with its state and its body.
Usage: info coroutines [N | EXPRESSION]
EXPRESSION gives a handle or an array of them. Numbers hold until the program runs again."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        with keeping_selection():
            coroutines, remarks = choose(argument.strip())
            rows = [(str(each.number or "-"), hex(each.handle), each.full_state(), each.body())
                    for each in coroutines]
        if rows:
            rows.insert(0, ("Id", "Handle", "State", "Body"))
            widths = [max(map(len, column)) for column in zip(*rows)]
            for row in rows:
                print("  ".join(map(str.ljust, row, widths)).rstrip())
        for remark in remarks:
            print(remark)


class CoroBacktrace(gdb.Command):  # type: ignore
    """Print a coroutine's stack, whether it is suspended or running.
Usage: coro bt N | all | EXPRESSION [full]
N is from `info coroutines`. EXPRESSION gives a handle or an array of them. `full` adds locals."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        which, is_full = re.subn(r"\s+-?full$", "", argument.strip())
        if not which:
            raise gdb.GdbError("Usage: coro bt N | all | EXPRESSION [full]")
        with keeping_selection():
            coroutines, remarks = choose(which)
            for each in coroutines:
                print(f"\nCoroutine {each.number or hex(each.handle)} ({each.full_state()}), "
                      f"body {each.body()}:")
                try:
                    for level, text in enumerate(each.backtrace("-full" if is_full else "")):
                        print(f"#{level:<2} {text}", end="")
                except (gdb.GdbError, gdb.error) as error:
                    print(error)
        for remark in remarks:
            print(remark)


class Coro(gdb.Command):  # type: ignore
    """Look inside corobench's coroutines. See also `info coroutines`."""


Coro("coro", gdb.COMMAND_STACK, gdb.COMPLETE_COMMAND, True)
CoroBacktrace("coro bt", gdb.COMMAND_STACK, gdb.COMPLETE_EXPRESSION)
InfoCoroutines("info coroutines", gdb.COMMAND_STATUS, gdb.COMPLETE_EXPRESSION)
