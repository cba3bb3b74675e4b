#include "mirror.hpp"

#include "save_file.hpp"

namespace karst::sqlite {
namespace {

constexpr int pages_per_step = 2048;  ///< 8 MiB.
constexpr int most_pages = 1 << 19;   ///< 2 GiB.

}  // namespace

std::unique_ptr<Mirror> Mirror::start(Database& source) {
    auto copy = Database::open({}, Database::Mode::create);
    const std::string settings =
        draft_settings + ("; PRAGMA max_page_count = " + std::to_string(most_pages));
    if (!copy || !copy->execute(settings.c_str())) return nullptr;
    auto mirror = std::make_unique<Mirror>(*std::move(copy), source);
    return mirror->backup_ && mirror->advance() ? std::move(mirror) : nullptr;
}

Mirror::Mirror(Database copy, Database& source)
    : copy_(std::move(copy)),
      backup_(sqlite3_backup_init(copy_.handle(), "main", source.handle(), "main"),
              &sqlite3_backup_finish) {}

bool Mirror::advance() {
    if (!backup_) return true;
    const int status = sqlite3_backup_step(backup_.get(), pages_per_step);
    if (status == SQLITE_DONE) return sqlite3_backup_finish(backup_.release()) == SQLITE_OK;
    return (status == SQLITE_OK || status == SQLITE_BUSY) &&
           sqlite3_backup_pagecount(backup_.get()) <= most_pages;
}

}  // namespace karst::sqlite
