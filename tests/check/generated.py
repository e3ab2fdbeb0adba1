#!/usr/bin/env python3
"""generated.py BUILD FOLDER FIRST_SEED COUNT BACKEND...: builds that many generated programs, runs
each with forced moves, and holds `corobench check` to what really happened."""
import bisect
import collections
import json
import pathlib
import random
import re
import subprocess
import sys

from generate import generate

HERE = pathlib.Path(__file__).resolve().parent
CASES = 30
SWITCHES = ['swapcontext', 'longjmp', 'pushing', 'inline']
LEVELS = ['-O0', '-O1', '-O2', '-O3', '-Os']
EXTRAS = ['-fno-plt', '-fno-omit-frame-pointer', '-fstack-protector-all', '-fcf-protection',
          '-fstack-clash-protection', '-g', '-ffunction-sections']


def run(*command):
    return subprocess.run([str(word) for word in command], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def switch_flags(build, switch):
    """For the compiler, and for the linker."""
    if switch.startswith('raw-'):
        return [f'-DSWITCH_{switch[4:]}'], []
    config = (build / 'work/backends' / switch / 'config.mk').read_text()
    found = dict(re.findall(r'^(\w+) := (.*)$', config, re.M))
    return (f"{found['includes']} {found['public_cflags']}".split(),
            ['-Wl,--whole-archive', build / 'backends' / switch / 'library/libcoro.a',
             '-Wl,--no-whole-archive', *f"{found['public_libs']} {found['static_libs']}".split()])


def build_program(build, folder, seed, switches):
    """Consecutive seeds go through the compilers, levels and ways of linking in turn."""
    chance = random.Random(seed)
    compiler, level = ['gcc', 'clang'][seed % 2], LEVELS[seed % 5]
    linking = ['-fPIE', '-fPIC', '-fno-pie'][seed % 3]
    switch, is_cxx = switches[seed // 2 % len(switches)], chance.random() < 0.5
    extras = [flag for flag in EXTRAS if chance.random() < 0.25]
    if compiler == 'gcc' and chance.random() < 0.4:
        extras.append('-mtls-dialect=gnu2')
    cflags, libs = switch_flags(build, switch)
    text, cases = generate(seed, CASES, is_cxx)
    source = folder / ('cases.cc' if is_cxx else 'cases.c')
    source.write_text(text)
    common = [compiler, level, '-w', '-pthread', '-D_GNU_SOURCE', '-U_FORTIFY_SOURCE', f'-I{HERE}',
              *extras, *cflags, *chance.choice([[], ['-fuse-ld=lld'], ['-fuse-ld=gold']])]
    libs += ['-lstdc++'] * is_cxx
    files = [folder / 'program']
    if linking == '-fPIC':
        files.append(folder / 'libcases.so')
        run(*common, '-fPIC', '-shared', source, '-o', files[1], *['-lstdc++'] * is_cxx)
        run(*common, HERE / 'scheduler.c', files[1], '-rdynamic', '-o', files[0], *libs)
    else:
        run(*common, linking, '-pie' if linking == '-fPIE' else '-no-pie', HERE / 'scheduler.c',
            source, '-o', files[0], *libs)
    about = f"seed {seed}: {switch}, {' '.join([compiler, level, linking, *extras])} {source.name}"
    return about, files, cases, chance.random() < 0.4


def case_finder(binary):
    symbols = sorted((int(line[:16], 16), line[19:])
                     for line in run('nm', '--defined-only', binary).splitlines()
                     if line[17] in 'tTwW')
    starts = [address for address, _ in symbols]

    def case_at(address):
        number = re.search(r'case(\d+)', symbols[bisect.bisect(starts, address) - 1][1])
        return int(number[1]) if number else None
    return case_at


def find_tags(build, files, strips):
    case_at = {str(file): case_finder(file) for file in files}
    if strips:
        run('strip', *files)
    answer = subprocess.run([build / 'corobench', 'check', '--json', *files], text=True,
                            stdout=subprocess.PIPE)
    assert answer.returncode in (0, 1), f'status {answer.returncode}'
    tags = collections.defaultdict(set)
    for found in json.loads(answer.stdout)['findings']:
        tags[case_at[found['binary']](int(found['address'], 16))].add(found['tag'])
    return tags


def judge(case, behaviour, tags):
    """The outcome, and whether it is a failure."""
    if behaviour == 'crashed' or (behaviour == 'wrong' and not case.tag):
        return 'badly generated', True
    if behaviour == 'wrong':
        return ('misbehaved, flagged', False) if case.tag in tags else ('misbehaved, MISSED', True)
    if not case.tag:
        return ('correct, FLAGGED', True) if tags else ('correct, quiet', False)
    return ('risky but behaved, flagged' if tags else 'risky but behaved, quiet'), False


def main(build, folder, first, count, *backends):
    build, folder = pathlib.Path(build).resolve(), pathlib.Path(folder).resolve()
    switches = [*backends, *(f'raw-{name}' for name in SWITCHES)]
    counts, wrong_by_tag, failed = collections.Counter(), collections.Counter(), False
    for seed in range(int(first), int(first) + int(count)):
        about, files, cases, strips = build_program(build, folder, seed, switches)
        behaviours = run(files[0]).split()
        assert len(behaviours) == len(cases)
        tags = find_tags(build, files, strips)
        if None in tags:
            print(f'{about}: a finding outside the cases: {tags[None]}')
            failed = True
        for number, (case, behaviour) in enumerate(zip(cases, behaviours)):
            outcome, is_failure = judge(case, behaviour, tags[number])
            counts[outcome] += 1
            wrong_by_tag[case.tag] += behaviour == 'wrong'
            failed |= is_failure
            if is_failure or outcome == 'risky but behaved, flagged':
                print(f'{about}: {outcome} {tags[number] or ""}\n{case.source.strip()}\n')
    print(*(f'{number} {outcome}' for outcome, number in sorted(counts.items())), sep='\n')
    print('misbehaved:', dict(+wrong_by_tag))
    return failed or not counts['misbehaved, flagged'] or not counts['correct, quiet']


if __name__ == '__main__':
    sys.exit(main(*sys.argv[1:]))
