#include "save_file_monitor.hpp"

#include <utility>

#include "side_files.hpp"

namespace karst::sqlite {
namespace {

// Mending may copy the whole save, and so is not tried again as soon.
constexpr std::chrono::milliseconds between_looks{500}, after_failure{5000};

}  // namespace

SaveFileMonitor::SaveFileMonitor(SaveName name, std::unique_ptr<WriterLock> lock,
                                 std::unique_ptr<OpenSave> save, SaveFileLog log)
    : log_(std::move(log)), name_(std::move(name)), save_(std::move(save)) {
    locks_.push_back(std::move(lock));
    save_->advance_mirror();
    watcher_ = std::thread([this] { watch_until_stopped(); });
}

SaveFileMonitor::~SaveFileMonitor() {
    {
        const std::lock_guard lock(writing_);
        stopping_ = true;
    }
    stopped_.notify_one();
    watcher_.join();
    static_cast<void>(keep_on_disk());
}

Result<> SaveFileMonitor::write(std::span<const Storage::Condition> conditions,
                                std::span<const Storage::Write> writes) {
    const std::lock_guard lock(writing_);
    const auto outcome = [&](const Result<>& done) {
        return done ? done : name_.failed_to("write", done.error());
    };
    if (save_ && save_->is_damaged()) return outcome(damaged("a page cannot be read"));
    if (conditions.empty() && writes.empty()) return save_ ? Result<>() : outcome(closed_);
    Result<> done = keep_on_disk();
    if (done) done = save_->write(conditions, writes);
    was_written_ = true;
    // The file may have lost its name in the meantime.
    return outcome(done ? keep_on_disk() : done);
}

void SaveFileMonitor::watch_until_stopped() {
    std::unique_lock lock(writing_);
    auto pause = between_looks;
    while (!stopped_.wait_for(lock, pause, [this] { return stopping_; })) {
        const bool is_idle = !std::exchange(was_written_, false);
        const bool is_kept = static_cast<bool>(keep_on_disk());
        if (is_kept) save_->advance_mirror();
        if (is_kept && is_idle) fold_log();
        pause = is_kept ? between_looks : after_failure;
    }
}

void SaveFileMonitor::fold_log() {
    if (save_->is_damaged() || !has_log(name_.file)) return;
    const Result<> folded = save_->fold_log();
    if (folded || folded.error().code == ErrorCode::in_use) return;
    tell("the save \"" + name_.given +
         "\" is whole only with its -wal file: " + folded.error().message);
}

Result<> SaveFileMonitor::keep_on_disk() {
    Result<> mended = mend();
    if (mended) return mended;
    tell(name_.failed_to("keep", mended.error()).message);
    // To a world, in_use and not_allowed would mean that another try is of no use.
    if (mended.error().code == ErrorCode::corrupt_data) return mended;
    return Error{ErrorCode::io, mended.error().message};
}

Result<> SaveFileMonitor::mend() {
    if (!save_) return closed_.code == ErrorCode::corrupt_data ? closed_ : reopen(name_.file);
    const OpenSave::State state = save_->state();
    if (state == OpenSave::State::moved) return write_again();
    if (state == OpenSave::State::overwritten) return save_->is_whole() ? write_again() : give_up();
    renew_lock();
    if (state == OpenSave::State::in_place) return {};
    if (save_->is_damaged()) return damaged("a page cannot be read");
    Result<> done = save_->fold_log();
    if (done) done = check_companions(name_.file);
    if (done) done = reopen(name_.file);
    if (done)
        tell("the save \"" + name_.given + "\" lost its -wal or -shm file, and is whole again");
    return done;
}

Result<> SaveFileMonitor::write_again() {
    // A file that was only renamed stays behind as a whole save.
    if (!save_->is_damaged() && save_->state() == OpenSave::State::moved)
        static_cast<void>(save_->fold_log());
    if (Result<> unlinked = save_->unlink_log(); !unlinked) return unlinked;
    std::error_code ignored;
    create_directories(name_.file.parent_path(), ignored);
    std::filesystem::path file = name_.file;
    std::unique_ptr<WriterLock> lock;
    if (!renew_lock() || is_save_name_taken(file)) {
        file = free_save_name(file, ".recovered");
        auto taken = WriterLock::take(file);
        if (!taken) return taken.error();
        lock = *std::move(taken);
    }
    if (const Result<> copied = save_->copy_to(file); !copied) {
        return Error{copied.error().code, "its file is gone, and \"" + utf8(file) +
                                              "\" cannot be written: " + copied.error().message};
    }
    last_told_.clear();
    tell("the save \"" + name_.given + "\" was " +
         (lock ? "replaced by another file, which is left as it is" : "deleted or renamed") +
         "; the whole world is saved again, now and from here on, in \"" + utf8(file) + '"');
    if (lock) locks_.push_back(std::move(lock));
    return reopen(file);
}

Result<> SaveFileMonitor::reopen(const std::filesystem::path& file) {
    const std::lock_guard lock(reopening_);
    // Connections to one file share an index, so the old ones go first.
    save_.reset();
    if (file != name_.file) name_ = {utf8(file), file};
    auto opened = OpenSave::open(name_);
    if (!opened) return closed_ = {ErrorCode::io, opened.error().message};
    save_ = *std::move(opened);
    save_->advance_mirror();
    return {};
}

Error SaveFileMonitor::give_up() {
    const std::lock_guard lock(reopening_);
    save_.reset();
    static_cast<void>(set_companions_aside(name_.file));
    return closed_ = {ErrorCode::corrupt_data,
                      "another program has written over its content, which is left as it is now"};
}

bool SaveFileMonitor::renew_lock() {
    if (!locks_.back()->is_lost()) return true;
    auto lock = WriterLock::take(name_.file);
    if (!lock) return false;
    locks_.back() = *std::move(lock);
    tell("the lock file of the save \"" + name_.given + "\" was deleted, and is made again");
    return true;
}

void SaveFileMonitor::tell(const std::string& line) {
    if (log_ && line != last_told_) log_(line);
    last_told_ = line;
}

}  // namespace karst::sqlite
