extern "C" {
#include "experiment.h"
}

namespace {

struct counts_its_end {
    int &count;
    ~counts_its_end() {
        count++;
    }
};

__attribute__((noinline)) void throw_after_pause(task *self, task_function *pause, int &ended) {
    [[maybe_unused]] counts_its_end local{ended};
    pause(self);
    throw 2003;
}

} // namespace

bool catches_what_it_throws(task *self, task_function *pause) {
    int ended = 0;
    try {
        throw_after_pause(self, pause, ended);
    } catch (int thrown) {
        return thrown == 2003 && ended == 1;
    }
    return false;
}
