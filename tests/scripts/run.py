"""Runs the unittest cases in the folder given, and prints the lines that tests/run counts."""
import sys
import unittest


def title(test):
    module, *_, name = test.id().split(" ")[0].split(".")
    words = f"{module.removeprefix('test_')}: {name.removeprefix('test_').replace('_', ' ')}"
    return " ".join([words, *test.id().split(" ")[1:]])


class Lines(unittest.TestResult):
    def addSuccess(self, test):
        print(f"ok - {title(test)}", flush=True)

    def addSkip(self, test, reason):
        print(f"skip - {title(test)}: {reason}")

    def addError(self, test, err):
        super().addError(test, err)
        print(f"not ok - {title(test)}")
        for line in self.errors[-1][1].splitlines()[-30:]:
            print(f"#   {line[:300]}")

    addFailure = addError

    def addSubTest(self, test, subtest, err):
        if err:
            self.addError(subtest, err)


unittest.defaultTestLoader.discover(sys.argv[1]).run(Lines())
