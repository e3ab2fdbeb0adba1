/* Where a run is kept. */
#ifndef RUN_FOLDER_H
#define RUN_FOLDER_H

#include "run.h"

#define LATEST_RUN "results/latest"

/* Ends the program now, not after minutes of measuring, if the folder could not be written. */
void check_run_folder(const options *o);

/* Writes the files, the plots and the page, and says where they are. */
void write_run_folder(const run *r);

/* Draws the plots and the page of `stored`, a run folder or a results file. They go beside the
   results, or to the folder that the options name. */
void redraw_run(const run *r, const char *stored);

#endif
