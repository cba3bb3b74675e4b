#include "log_check.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>

#include "database.hpp"

// A log is a header and then frames, each a header and a page. Fields are big-endian words:
//   the log's header:  magic, version, page size, sequence, two of salt, two of checksum
//   a frame's header:  page number, 0 unless it ends a commit, two of salt, two of checksum
// A frame's checksum goes on from the one before, over its first two words and its page.
namespace karst::sqlite {
namespace {

constexpr std::size_t log_header_bytes = 32, frame_header_bytes = 24;
constexpr std::uint32_t magic = 0x377f0682;  // Plus 1 if checksums read words as big-endian.
constexpr std::size_t sector_bytes = 512;

using Pair = std::array<std::uint32_t, 2>;

std::uint32_t word_at(std::string_view bytes, std::size_t at, bool is_big_endian = true) {
    std::uint32_t word = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        word = word << 8 | static_cast<unsigned char>(bytes[at + (is_big_endian ? i : 3 - i)]);
    }
    return word;
}

Pair pair_at(std::string_view bytes, std::size_t at) {
    return {word_at(bytes, at), word_at(bytes, at + 4)};
}

struct LogHeader {
    std::string bytes = std::string(log_header_bytes, '\0');

    std::size_t page_bytes() const { return word_at(bytes, 8); }
    Pair salt() const { return pair_at(bytes, 16); }
    Pair checksum() const { return pair_at(bytes, 24); }

    Pair sum(Pair so_far, std::string_view more) const {
        const bool is_big_endian = word_at(bytes, 0) != magic;
        for (std::size_t at = 0; at < more.size(); at += 8) {
            so_far[0] += word_at(more, at, is_big_endian) + so_far[1];
            so_far[1] += word_at(more, at + 4, is_big_endian) + so_far[0];
        }
        return so_far;
    }

    bool is_sound() const {
        return (word_at(bytes, 0) & ~1U) == magic && std::has_single_bit(page_bytes()) &&
               page_bytes() >= 512 && page_bytes() <= 65536 &&
               sum({}, bytes.substr(0, 24)) == checksum();
    }
};

struct Frame {
    std::string bytes;

    std::string_view start() const { return std::string_view(bytes).substr(0, 8); }
    std::string_view page() const { return std::string_view(bytes).substr(frame_header_bytes); }
    bool has_first_page() const { return word_at(bytes, 0) == 1; }
    bool ends_commit() const { return word_at(bytes, 4) != 0; }
    Pair salt() const { return pair_at(bytes, 8); }
    Pair checksum() const { return pair_at(bytes, 16); }

    Pair sum(const LogHeader& log, Pair before) const {
        return log.sum(log.sum(before, start()), page());
    }
    bool follows(const LogHeader& log, Pair before) const {
        return salt() == log.salt() && sum(log, before) == checksum();
    }
    /// SQLite may pad a commit to a sector's end with copies of its last frame.
    bool repeats(const Frame& other) const {
        return start() == other.start() && page() == other.page();
    }
};

struct Damage {
    std::uint64_t offset = 0;  ///< Of the header or the frame.
    Pair salt = {};

    bool operator==(const Damage&) const = default;
};

bool fill(std::istream& in, std::string& bytes) {
    return static_cast<bool>(in.read(bytes.data(), std::ssize(bytes)));
}

// A power cut may leave any of the last commit's sectors unwritten, and beyond them the remains of
// earlier commits that never returned. So a bad frame before a commit's end proves nothing. But a
// frame whose checksum goes on from that end was written only after the commit had been synced.
std::optional<Damage> find_damaged_frame(std::istream& in, const LogHeader& log) {
    Frame frame{std::string(frame_header_bytes + log.page_bytes(), '\0')}, last = frame;
    std::optional<Damage> first_bad;
    Pair stored = log.checksum(), computed = stored;  // Of the last frame; either may be damaged.
    for (std::uint64_t at = log_header_bytes; fill(in, frame.bytes); at += frame.bytes.size()) {
        if (first_bad && last.ends_commit() && !frame.repeats(last)) {
            // A header that lies in two sectors may have an old commit mark and a new checksum.
            const std::uint64_t in_sector = (at - frame.bytes.size()) % sector_bytes;
            const bool is_split = in_sector + frame_header_bytes > sector_bytes;
            if (frame.follows(log, computed) || (!is_split && frame.follows(log, stored))) {
                return first_bad;
            }
        }
        computed = frame.sum(log, stored);
        stored = frame.checksum();
        if (!first_bad && (computed != stored || frame.salt() != log.salt())) {
            first_bad = Damage{at, log.salt()};
        }
        std::swap(frame, last);
    }
    return std::nullopt;
}

// A log that cannot be opened is left for SQLite to report.
std::optional<Damage> find_damage(const std::filesystem::path& file) {
    std::ifstream in(file, std::ios::binary);
    LogHeader log;
    if (!fill(in, log.bytes)) return std::nullopt;
    if (log.is_sound()) return find_damaged_frame(in, log);
    // The header is synced before any frame is written.
    if (in.peek() == std::ifstream::traits_type::eof()) return std::nullopt;
    return Damage{0, log.salt()};
}

}  // namespace

Result<> check_log(const std::filesystem::path& log) {
    const std::optional<Damage> damage = find_damage(log);
    // A writer that overtakes the walk looks like damage, but never twice at the same place.
    if (!damage || damage != find_damage(log)) return {};
    const std::string offset = std::to_string(damage->offset);
    return Error{ErrorCode::corrupt_data,
                 "its log \"" + utf8(log.filename()) + "\" is damaged past byte " + offset +
                     "; restore a backup, or to give up the saves from there on, keep a copy of "
                     "both files, cut the log to " +
                     offset + " bytes and run `karst save verify`"};
}

std::uint32_t next_commit_mark(std::uint32_t last) {
    std::uint16_t fresh = 0;
    sqlite3_randomness(sizeof fresh, &fresh);
    return last << 16 | fresh;
}

bool is_log_of(const std::filesystem::path& log, std::uint32_t mark) {
    std::ifstream in(log, std::ios::binary);
    LogHeader header;
    if (!fill(in, header.bytes) || !header.is_sound()) return true;
    Frame frame{std::string(frame_header_bytes + header.page_bytes(), '\0')};
    bool has_marks = false;
    for (Pair sum = header.checksum(); fill(in, frame.bytes) && frame.follows(header, sum);
         sum = frame.checksum()) {
        if (!frame.has_first_page()) continue;
        const std::uint32_t own = word_at(frame.page(), commit_mark_offset);
        // VACUUM adds 1 to the cookie.
        if (own == mark || (!has_marks && (own >> 16 == (mark & 0xffff) || own == mark + 1)))
            return true;
        has_marks = true;
    }
    return !has_marks;
}

}  // namespace karst::sqlite
