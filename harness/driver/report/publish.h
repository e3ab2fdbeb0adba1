/* Putting a run's files in a folder that may also hold the user's. Only files that corobench made
   are ever replaced or removed, and they are known by what is in them. */
#ifndef PUBLISH_H
#define PUBLISH_H

#include "util/record.h"

/* `name` is a path within the folder. */
bool is_our_file(const char *folder, const char *name);

/* Ends the program if something of that name is there and is not ours. */
void check_replaceable(const char *folder, const char *name);

/* Makes the folder and those that lead to it, or ends the program. */
void make_folder(const char *path);

/* Writes each value to the file that its key names. Any page or plot of ours that is not among them
   would show an earlier run, and is removed. Ends the program if a file cannot be written. */
void publish(const char *folder, const record *files);

#endif
