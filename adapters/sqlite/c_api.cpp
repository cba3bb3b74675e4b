#include <karst/sqlite.h>
#include <karst/sqlite.hpp>

#include "c/handles.hpp"
#include "c/paths.hpp"

using namespace karst;
using namespace karst::c_api;

karst_status karst_sqlite_open(const char* file, karst_text_fn log, void* user,
                               karst_database** database) {
    return answer(database, [&] {
        SaveFileLog tell;
        if (log != nullptr)
            tell = [=](std::string_view line) { log(user, std::string(line).c_str()); };
        return new karst_database{granted(open_sqlite(path_of(file), tell))};
    });
}

karst_status karst_sqlite_open_snapshot(const char* file, karst_database** database) {
    return answer(database,
                  [&] { return new karst_database{granted(open_sqlite_snapshot(path_of(file)))}; });
}

karst_status karst_sqlite_check(const char* file, karst_text_fn visit, void* user) {
    return guarded([&] { visit_texts(visit, user, granted(check_sqlite(path_of(file)))); });
}

karst_status karst_sqlite_compact(const char* file) {
    return guarded([&] { granted(compact_sqlite(path_of(file))); });
}
