about := Duff's device: no stack, frames on the heap
switches_stacks := no
