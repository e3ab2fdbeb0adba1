/* Include tree.h first. */
#include "cxx20/coroutines.hpp"

static cxx20::recursive_generator keys_under(const node *at) {
    for (; at; at = at->right) {
        if (at->left)
            co_await keys_under(at->left);
        co_yield at->key;
    }
}
