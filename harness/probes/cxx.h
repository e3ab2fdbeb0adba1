/* The C++ probes are declared in cxx.c, so that they are listed where C++ does not build. */
#include "probe.h"

#ifdef __cplusplus
extern "C" {
#endif
void probe_cxx_catch(void);
void probe_cxx_unwinding(void);
void probe_cxx_free(void);
void probe_static_init(void);
#ifdef __cplusplus
}
#endif
