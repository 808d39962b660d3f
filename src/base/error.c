#include "base/error.h"

GQuark earmap_error_quark(void)
{
    return g_quark_from_static_string("earmap-error");
}

bool error_is(const GError *error, ErrorCode code)
{
    return g_error_matches(error, EARMAP_ERROR, (int)code);
}
