/* One line on stderr that says what is running and how long is left. */
#ifndef PROGRESS_H
#define PROGRESS_H

/* `done` and `total` are in any one unit of effort; the time left is scaled from the time so far.
 */
void progress_begin(const char *stage);
void progress_show(const char *what, double done, double total);
void progress_end(void);

#endif
