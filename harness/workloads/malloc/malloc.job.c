#include "workload.h"

WORKLOAD(.name = "malloc",
         .about = "messages of so many bytes, allocated by the producer and freed "
                  "by the consumer",
         .unit = "message", .order = 50, .expected = fold_of_counting,
         CASES({"64", 64, .flags = CASE_DEFAULT}, {"4096", .size = 4096},
               {"N", .least = 16, .most = 16 << 20}));
