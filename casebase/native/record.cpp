#include "casebase/native/record.h"

#include <algorithm>
#include <iterator>

#include "casebase/native/main_line.h"
#include "casebase/native/typography.h"

namespace tabiya::casebase {
namespace {

using std::size_t;
using std::string;
using std::string_view;

constexpr string_view kUnknownPlayer = "?", kUnknownResult = "*";
constexpr string_view kStandardVariants[] = {
    "?", "standard", "chess", "normal", "regular", "classical", "from position", "fromposition",
};
constexpr int kFirstYear = 1400, kLastYear = 2199;

string_view tag(const RawGame& game, string_view name) {
    for (const auto& [each, value] : game.tags) {
        if (each == name) return value;
    }
    return {};
}

// With single spaces between its words, and none round them.
string tidy(string_view text) {
    string words;
    bool gap = false;
    while (!text.empty()) {
        const size_t space = space_length(text);
        if (!space) {
            if (gap && !words.empty()) words += ' ';
            words += text[0];
        }
        gap = space > 0;
        text.remove_prefix(std::max<size_t>(space, 1));
    }
    return words;
}

string player_in(string_view text) {
    string name = tidy(text);
    return name.empty() ? string(kUnknownPlayer) : name;
}

size_t leading_digits(string_view text) {
    return size_t(std::find_if_not(text.begin(), text.end(), is_digit) - text.begin());
}

int number(string_view digits) {
    int value = 0;
    for (char digit : digits) value = 10 * value + (digit - '0');
    return value;
}

// The first likely year in "1999.??.??", "31/12/1999" or "19991231"; or 0.
int year_in(string_view date) {
    while (!date.empty()) {
        const size_t digits = leading_digits(date);
        if (digits == 4 || (digits == 8 && date.size() == 8)) {
            const int year = number(date.substr(0, 4));
            if (year >= kFirstYear && year <= kLastYear) return year;
        }
        date.remove_prefix(std::max<size_t>(digits, 1));
    }
    return 0;
}

int rating_in(string_view text) {
    while (!text.empty() && space_length(text)) text.remove_prefix(space_length(text));
    const size_t digits = leading_digits(text);
    return (digits == 3 || digits == 4) && text[0] != '0' ? number(text.substr(0, digits)) : 0;
}

string_view result_in(string_view text) {
    string word = tidy(text);
    word.erase(std::remove(word.begin(), word.end(), ' '), word.end());
    const string_view result = word.empty() ? string_view() : as_result(word);
    return result.empty() ? kUnknownResult : result;
}

bool is_standard(string variant) {
    std::transform(variant.begin(), variant.end(), variant.begin(), to_lower);
    return variant.empty() ||
           std::count(std::begin(kStandardVariants), std::end(kStandardVariants), variant);
}

void append_json(string& json, string_view text) {
    constexpr char kHex[] = "0123456789abcdef";
    constexpr string_view kControls = "\b\t\n\f\r", kLetters = "btnfr";
    json += '"';
    size_t copied = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c != '"' && c != '\\' && static_cast<unsigned char>(c) >= ' ') continue;
        json.append(text, copied, at - copied) += '\\';
        copied = at + 1;
        if (c == '"' || c == '\\') {
            json += c;
        } else if (const size_t named = kControls.find(c); named != string_view::npos) {
            json += kLetters[named];
        } else {
            json += {'u', '0', '0', kHex[c >> 4], kHex[c & 15]};
        }
    }
    json.append(text, copied) += '"';
}

string tags_as_json(const RawGame& game) {
    constexpr size_t kTypicalTag = 28;
    string json = "{";
    json.reserve(kTypicalTag * game.tags.size());
    for (const auto& [name, value] : game.tags) {
        if (json.size() > 1) json += ',';
        append_json(json, name);
        json += ':';
        append_json(json, value);
    }
    json += '}';
    return json;
}

string notes_as_json(const MainLine& line) {
    string json;
    for (const auto& [ply, text] : line.notes) {
        json += json.empty() ? "[[" : ",[";
        json += std::to_string(ply);
        json += ',';
        append_json(json, text);
        json += ']';
    }
    if (!json.empty()) json += ']';
    return json;
}

// The letters and digits of a name's first word, on which "Tal, Mikhail" and "TAL M" agree.
string first_word_of(string_view name) {
    string word;
    for (char c : name.substr(0, name.find_first_of(" ,"))) {
        if (is_letter(c) || is_digit(c) || !is_ascii(c)) word += to_lower(c);
    }
    return word;
}

// The early position, mixed with who played and when. It is part of the stored format.
std::int64_t opening_key(const RawGame& game, const Record& record, const MainLine& line) {
    constexpr std::uint64_t kFnvPrime = 0x100000001b3;
    auto key = std::uint64_t(line.early_key) + std::uint64_t(record.year);
    const auto mix = [&](string_view text) {
        for (char c : text) key = (key ^ std::uint8_t(c)) * kFnvPrime;
    };
    for (string_view name : {string_view(record.white), string_view(record.black)}) {
        // Without names there is no telling a copy cut short from another game.
        if (name == kUnknownPlayer) key += std::uint64_t(line.final_key);
        mix(first_word_of(name));
    }
    mix(tag(game, "UTCTime"));
    return std::int64_t(key);
}

// The most telling of the things that are wrong with a game.
string problem_with(const RawGame& game, const MainLine& line, string_view result) {
    constexpr size_t kLongestName = 40;
    if (const string variant = tidy(tag(game, "Variant")); !is_standard(variant)) {
        return "the variant '" + string(shortened(variant, kLongestName)) +
               "' is not standard chess";
    }
    if (!game.problem.empty()) return game.problem;
    if (game.ends_the_text && !line.moves.empty() && result != kUnknownResult) {
        return "the file ends before the game does (" +
               (line.problem.empty() ? "no result follows the moves" : line.problem) + ")";
    }
    if (!line.problem.empty()) return line.problem;
    if (line.moves.empty()) return "the game has no moves";
    if (const string_view count = tag(game, "PlyCount"); game.result.empty()) {
        const int promised = number(count.substr(0, std::min<size_t>(leading_digits(count), 6)));
        if (size_t(promised) > line.moves.size() / 2) {
            return "the moves end with no result, short of the PlyCount tag: the game is cut off";
        }
    }
    const bool both_known =
        result != kUnknownResult && game.result != kUnknownResult && !game.result.empty();
    if (both_known && result != game.result) {
        return "the Result tag says " + string(result) + ", but the moves end with " +
               string(game.result);
    }
    return {};
}

}  // namespace

string_view setup_of(const RawGame& game) {
    for (const auto& [name, value] : game.tags) {
        if ((name == "FEN" || name == "Fen" || name == "fen") && !value.empty()) return value;
    }
    return {};
}

Record make_record(const RawGame& game, string_view start_fen) {
    MainLine line = game.problem.empty() ? play_main_line(start_fen, game.tokens) : MainLine{};
    Record record;
    record.result = result_in(tag(game, "Result"));
    record.problem = problem_with(game, line, record.result);
    if (!record.problem.empty()) return record;

    if (record.result == kUnknownResult && !game.result.empty()) record.result = game.result;
    record.white = player_in(tag(game, "White"));
    record.black = player_in(tag(game, "Black"));
    for (string_view date : {"Date", "UTCDate", "EventDate"}) {
        if (!record.year) record.year = year_in(tag(game, date));
    }
    record.white_elo = rating_in(tag(game, "WhiteElo"));
    record.black_elo = rating_in(tag(game, "BlackElo"));
    record.tags_json = tags_as_json(game);
    record.notes_json = notes_as_json(line);
    record.opening_key = opening_key(game, record, line);
    record.middle_key = line.middle_key;
    record.final_key = line.final_key;
    record.moves = std::move(line.moves);
    return record;
}

}  // namespace tabiya::casebase
