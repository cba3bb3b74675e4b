#pragma once

// Saves that many servers share, for C. The rules at the top of karst.h hold here too.

#include <karst/karst.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

/// Opens the save at a libpq connection string. `lease_time` is in seconds; 0 stands for 10.
KARST_ADAPTER_API karst_status karst_postgres_open(const char* url, double lease_time,
                                                   karst_database** database);
/// Opens a read-only view of the save as it is now, even while servers write it.
KARST_ADAPTER_API karst_status karst_postgres_open_snapshot(const char* url,
                                                            karst_database** database);
/// Gives `take` a name for the save that is the same for every URL of it, and has no password.
KARST_ADAPTER_API karst_status karst_postgres_identity(const char* url, karst_text_fn take,
                                                       void* user);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
