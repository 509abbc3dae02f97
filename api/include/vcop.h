/* The name under which test benches know <vcop/vcop.h>. */
#include <vcop/vcop.h>
