#!/usr/bin/env python3
"""damage.py CHECKER FOLDER FIRST_SEED COUNT FILE...: the checker must end each seeded corruption
of those files with an answer: no crash, no hang, sound JSON, and a cause with status 2."""
import collections
import json
import pathlib
import random
import struct
import subprocess
import sys

# What we parse ourselves gets most of the damage.
FAVOURED = [b'.eh_frame', b'.gcc_except_table', b'.text', b'.rodata']


def regions(image):
    table, = struct.unpack_from('<Q', image, 0x28)
    count, names = struct.unpack_from('<HH', image, 0x3c)
    headers = [struct.unpack_from('<IIQQQQ', image, table + 64 * i) for i in range(count)]
    found = [(0, 64), (table, 64 * count)]
    for name, kind, _, _, offset, size in headers:
        text = image[headers[names][4] + name:].split(b'\0', 1)[0]
        if size and kind != 8:  # SHT_NOBITS
            found += [(offset, size)] * (8 if text in FAVOURED else 1)
    return found


def damaged(image, chance):
    copy, places = bytearray(image), regions(image)
    for start, size in chance.sample(places, chance.choice([1, 1, 2, 4])):
        for _ in range(chance.choice([1, 2, 8, 40])):
            at, length = start + chance.randrange(size), chance.choice([1, 1, 1, 4, 8])
            other = start + chance.randrange(size)
            new = chance.choice([chance.randbytes(length), b'\xff' * length, bytes(length),
                                 image[other:other + length]])
            copy[at:at + len(new)] = new
    return copy[:chance.randrange(len(copy))] if chance.random() < 0.02 else copy


def main(checker, folder, first, count, *files):
    images = [pathlib.Path(file).read_bytes() for file in files]
    path, statuses = pathlib.Path(folder) / 'damaged', collections.Counter()
    for seed in range(int(first), int(first) + int(count)):
        path.write_bytes(damaged(images[seed % len(images)], random.Random(seed)))
        ended = subprocess.run([checker, '--json', path], capture_output=True, timeout=120)
        about = f'seed {seed}: status {ended.returncode}: {ended.stderr.decode()[:3000]}'
        assert ended.returncode in (0, 1, 2) and ended.stdout, about
        answer = json.loads(ended.stdout)
        assert answer['status'] == ended.returncode, about
        assert bool(answer['files'][0]['error']) == (ended.returncode == 2), about
        statuses[ended.returncode] += 1
    print('statuses:', dict(statuses))
    assert statuses[1] and statuses[2], 'the damage was all harmless, or all fatal'


if __name__ == '__main__':
    main(*sys.argv[1:])
