#pragma once

// Saves in a file, for C. The rules at the top of karst.h hold here too.

#include <karst/karst.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

/// Opens the save in a file, or starts one. `log` may be null; it is told on any thread if the file
/// is taken away and written again.
KARST_ADAPTER_API karst_status karst_sqlite_open(const char* file, karst_text_fn log, void* user,
                                                 karst_database** database);
/// Opens a read-only view of the save as it is now, even while a program writes it.
KARST_ADAPTER_API karst_status karst_sqlite_open_snapshot(const char* file,
                                                          karst_database** database);
/// Runs SQLite's integrity check, and visits a line of text for each fault.
KARST_ADAPTER_API karst_status karst_sqlite_check(const char* file, karst_text_fn visit,
                                                  void* user);
/// Shrinks the file by the space of all that was erased. KARST_IN_USE while a writer has it.
KARST_ADAPTER_API karst_status karst_sqlite_compact(const char* file);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
