#include "open_save.hpp"

#include <algorithm>

#include "disk/atomic_file.hpp"
#include "save_file.hpp"
#include "writer_lock.hpp"

namespace karst::sqlite {
namespace {

/// Ends the transaction that has begun.
Result<> apply(Database& database, std::span<const Storage::Write> writes) {
    constexpr const char* put =
        "INSERT INTO blobs VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET value = ?2";
    constexpr const char* erase = "DELETE FROM blobs WHERE key = ?";
    for (const Storage::Write& write : writes) {
        const ByteView key = bytes_of(write.key);
        Result<> done =
            write.value ? database.query(put, {key, *write.value}) : database.query(erase, {key});
        if (!done) return done;
    }
    return database.query("COMMIT", {});
}

}  // namespace

Result<std::unique_ptr<OpenSave>> OpenSave::open(const SaveName& name) {
    // Asked first, so that another writer's file gets no second log. It is not kept meanwhile,
    // because giving a file its first log takes the file's every lock.
    if (const auto free = reserve(name.file); !free) return free.error();
    auto writer = open_save_file(name.file);
    if (!writer) return writer.error();
    auto reader = open_save_file(name.file);
    if (!reader) return reader.error();
    auto reserved = reserve(name.file);
    if (!reserved) return reserved.error();
    return std::make_unique<OpenSave>(name, *std::move(writer), *std::move(reader),
                                      *std::move(reserved));
}

OpenSave::OpenSave(const SaveName& name, Database writer, Database reader, Database reserved)
    : file_(name.file),
      writer_(std::move(writer)),
      reader_(name, std::move(reader)),
      reserved_(std::move(reserved)),
      log_(disk::id_of(beside(file_, "-wal"))),
      index_(disk::id_of(beside(file_, "-shm"))),
      overwrite_check_(writer_, file_) {}

OpenSave::~OpenSave() {
    if (state() == State::overwritten) {
        sqlite3_db_config(writer_.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    } else if (is_damaged()) {
        spare_on_close(writer_, file_);
    }
}

OpenSave::State OpenSave::state() {
    if (writer_.has_moved()) return State::moved;
    if (overwrite_check_.is_overwritten()) return State::overwritten;
    const bool has_both =
        disk::id_of(beside(file_, "-wal")) == log_ && disk::id_of(beside(file_, "-shm")) == index_;
    return has_both ? State::in_place : State::log_moved;
}

Result<> OpenSave::write(std::span<const Storage::Condition> conditions,
                         std::span<const Storage::Write> writes) {
    Result<> done = commit(conditions, writes);
    if (!mirror_ || !*mirror_) return done;
    // The room that the mirror takes may be what the save lacks.
    if (!done && done.error().code == ErrorCode::io && state() != State::overwritten) {
        mirror_->reset();
        return done;
    }
    Database* copy = done ? (*mirror_)->whole() : nullptr;
    if (copy != nullptr && !(copy->query("BEGIN", {}) && apply(*copy, writes))) mirror_->reset();
    return done;
}

Result<> OpenSave::commit(std::span<const Storage::Condition> conditions,
                          std::span<const Storage::Write> writes) {
    Result<> done = writer_.query("BEGIN IMMEDIATE", {});
    if (done) done = check(conditions);
    if (done && !writes.empty()) done = mark_commit(writer_);
    if (done) done = apply(writer_, writes);
    if (done) return done;
    // This fails only where SQLite has rolled back by itself.
    static_cast<void>(writer_.execute("ROLLBACK"));
    writer_met_damage_ = done.error().code == ErrorCode::corrupt_data;
    return done;
}

Result<> OpenSave::check(std::span<const Storage::Condition> conditions) {
    for (const Storage::Condition& condition : conditions) {
        bool holds = !condition.value;
        const auto compare = [&](const Row& row) {
            holds = condition.value && std::ranges::equal(*condition.value, row.bytes(0));
            return false;
        };
        Result<> read = writer_.query("SELECT value FROM blobs WHERE key = ?",
                                      {bytes_of(condition.key)}, compare);
        if (!read) return read;
        if (!holds) return Error{ErrorCode::conflict, "another world has written the same key"};
    }
    return {};
}

void OpenSave::advance_mirror() {
    if (mirror_ && (!*mirror_ || (*mirror_)->whole() != nullptr)) return;
    if (!mirror_) {
        mirror_ = Mirror::start(writer_);
    } else if (!(*mirror_)->advance()) {
        mirror_->reset();
    }
    // It may have copied some of the other content.
    if (state() == State::overwritten) mirror_->reset();
}

Database* OpenSave::whole() {
    if (state() != State::overwritten) return &writer_;
    return mirror_ && *mirror_ ? (*mirror_)->whole() : nullptr;
}

Result<> OpenSave::fold_log() {
    // A backup may read for minutes, and the next commit must not wait for that.
    sqlite3_busy_timeout(writer_.handle(), 0);
    const int status = sqlite3_wal_checkpoint_v2(writer_.handle(), "main",
                                                 SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
    Result<> folded = status == SQLITE_OK ? Result<>() : writer_.error(status);
    sqlite3_busy_timeout(writer_.handle(), busy_milliseconds);
    static_cast<void>(overwrite_check_.is_overwritten());
    if (status == SQLITE_BUSY) return Error{ErrorCode::in_use, "another program is reading it"};
    return folded;
}

Result<> OpenSave::compact() {
    Result<> done = writer_.execute("VACUUM");
    // What a reader keeps in the log is folded in by the next writer.
    if (done) static_cast<void>(fold_log());
    return done;
}

Result<> OpenSave::unlink_log() const {
    std::error_code failure;
    for (const auto& [suffix, id] : {std::pair("-shm", index_), std::pair("-wal", log_)}) {
        const std::filesystem::path companion = beside(file_, suffix);
        if (!failure && id && disk::id_of(companion) == id) remove(companion, failure);
    }
    return disk::as_result(failure);
}

Result<> OpenSave::copy_to(const std::filesystem::path& file) {
    const auto copy = [&](const std::filesystem::path& draft) -> Result<> {
        auto target = Database::open(draft, Database::Mode::create);
        if (!target) return target.error();
        if (Result<> set = target->execute(draft_settings); !set) return set;
        Database* source = whole();
        if (source == nullptr) return Error{ErrorCode::corrupt_data, "it has been written over"};
        sqlite3_backup* backup =
            sqlite3_backup_init(target->handle(), "main", source->handle(), "main");
        if (backup == nullptr) return target->error(sqlite3_errcode(target->handle()));
        const int status = sqlite3_backup_step(backup, -1);
        sqlite3_backup_finish(backup);
        return status == SQLITE_DONE ? Result<>() : target->error(status);
    };
    return disk::write_atomically(file, disk::IfExists::refuse, copy);
}

}  // namespace karst::sqlite
