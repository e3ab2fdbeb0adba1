/* usage: cpus ROOT ALLOWED. Prints what the driver makes of the /sys and /proc under ROOT. */
#include "discover/cpus.h"

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3)
        die("usage: cpus ROOT ALLOWED");
    cpu_choice choice = choose_cpus(argv[1], cpus_listed(argv[2]));
    const char *huge = huge_page_setting(argv[1]);
    printf("%d of %s%s%s\nquota %g\nhuge pages %s\n", choice.main, cpu_list(choice.all),
           choice.caveat ? " with " : "", choice.caveat ? choice.caveat : "", cpu_quota(argv[1]),
           huge ? huge : "unknown");
    return 0;
}
