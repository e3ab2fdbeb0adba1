#include "cases.hpp"

int main(int argc, char **argv) { // NOLINT(bugprone-exception-escape): that would fail the case
    if (argc == 1) {
        for (const auto &each : cases)
            std::puts(each.first.c_str());
        return 0;
    }
    std::terminate_handler before = std::get_terminate();
    cases.at(argv[1])();
    EXPECT(Error::alive == 0 && std::uncaught_exceptions() == 0 && !std::current_exception());
    EXPECT(std::get_terminate() == before);
}
