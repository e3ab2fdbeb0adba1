about := Duff's device: no stack, frames on the heap
style := 6f8f00 <
switches_stacks := no
