/* The backend's own headers are installed in this folder, so only a file here finds them. */
#include "stackless_macros.h"
