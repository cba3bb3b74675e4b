#include <karst/postgres.h>
#include <karst/postgres.hpp>

#include "c/handles.hpp"

using namespace karst;
using namespace karst::c_api;

karst_status karst_postgres_open(const char* url, double lease_time, karst_database** database) {
    return answer(database, [&] {
        PostgresDef def{.url = &need(url, "the URL")};
        set_if_given(def.lease_time, lease_time);
        return new karst_database{granted(open_postgres(def))};
    });
}

karst_status karst_postgres_open_snapshot(const char* url, karst_database** database) {
    return answer(database, [&] {
        return new karst_database{granted(open_postgres_snapshot(&need(url, "the URL")))};
    });
}

karst_status karst_postgres_identity(const char* url, karst_text_fn take, void* user) {
    return guarded(
        [&] { give_text(take, user, granted(postgres_identity(&need(url, "the URL")))); });
}
