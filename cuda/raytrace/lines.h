// A text file as lines of words, however it was saved: with any line ending, a byte-order mark,
// UTF-16, tabs, comments, and lines continued with a backslash.
#pragma once
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <sys/stat.h>
#include <vector>

namespace obj {

struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

constexpr int64_t MAX_BYTES = 4000000000, MAX_LINE = 1000000;

// A piece of the file, made safe to show in a one-line message.
inline std::string quoted(std::string text) {
    if (text.size() > 60) text = text.substr(0, 60) + "...";
    for (char &c : text)
        if ((unsigned char)c < ' ' || (unsigned char)c > '~') c = '?';
    return "'" + text + "'";
}

class Lines {
public:
    std::vector<std::string> words;  // of the current line; the first is in lower case
    int64_t number = 0;              // of that line, from 1

    explicit Lines(const std::string &path) : path(path), file(fopen(path.c_str(), "rb")) {
        struct stat about;
        if (!file || fstat(fileno(file.get()), &about) != 0)
            throw Error(path + ": " + strerror(errno));
        if (about.st_size > MAX_BYTES) throw Error(path + ": the file is past the limit of 4 GB");
        ahead = unit();
        if (ahead == 0xff || ahead == 0xfe) {
            wide = true, low_first = ahead == 0xff;
            if (byte() != (ahead ^ 1)) throw Error(path + ": this is not a text file");
            ahead = unit();
        }
    }

    [[noreturn]] void fail(const std::string &why, int64_t line = 0) const {
        throw Error(path + ":" + std::to_string(line ? line : number) + ": " + why);
    }

    // Moves to the next line that has a word on it. False at the end of the file.
    bool next() {
        for (words.clear(); words.empty() && ahead != EOF;) {
            number = lines_read + 1;
            length = 0;
            while (add_words() && ahead != EOF) {
            }
        }
        if (words.empty()) return false;
        for (char &c : words[0]) c = c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
        return true;
    }

    // All after the first word, for names with spaces in them.
    std::string rest() const {
        std::string text;
        for (size_t i = 1; i < words.size(); i++) text += (i > 1 ? " " : "") + words[i];
        return text;
    }

    // Word i as a number, or NaN. Spaces part the numbers, so a comma in one is a decimal comma.
    double real(size_t i) const {
        if (i >= words.size()) return NAN;
        std::string word = words[i];
        std::replace(word.begin(), word.end(), ',', '.');
        char *end = nullptr;
        double value = strtod(word.c_str(), &end);
        return *end || !(fabs(value) < 1e100) ? NAN : value;
    }

private:
    struct Close {
        void operator()(FILE *file) const { fclose(file); }
    };
    std::string path, text;
    std::unique_ptr<FILE, Close> file;
    bool wide = false, low_first = false;
    int ahead = EOF;
    int64_t bytes = 0, lines_read = 0, length = 0;

    int byte() {
        int c = getc_unlocked(file.get());
        if (c == EOF && ferror(file.get())) throw Error(path + ": " + strerror(errno));
        if (++bytes > MAX_BYTES + 1) throw Error(path + ": the file is past the limit of 4 GB");
        return c;
    }

    int unit() {
        int a = byte(), b = wide ? byte() : 0;
        if (a == EOF || b == EOF) return EOF;
        return !wide ? a : low_first ? a + 256 * b : 256 * a + b;
    }

    void append(int c) {  // as UTF-8
        if (c == 0) fail("this is not a text file. Export the model as Wavefront OBJ");
        if (++length > MAX_LINE) fail("the line is past the limit of 1000000 characters");
        if (wide && c >= 0x800) text += {(char)(0xe0 | c >> 12), (char)(0x80 | (c >> 6 & 63))};
        if (wide && c >= 0x80 && c < 0x800) text += (char)(0xc0 | c >> 6);
        text += (char)(wide && c >= 0x80 ? 0x80 | (c & 63) : c);
    }

    // Adds the words of one line of the file. True if it goes on in the next.
    bool add_words() {
        for (text.clear(); ahead != EOF && ahead != '\n' && ahead != '\r'; ahead = unit())
            append(ahead);
        bool carriage_return = ahead == '\r';
        if (ahead != EOF) ahead = unit();
        if (carriage_return && ahead == '\n') ahead = unit();
        lines_read++;

        const char *blanks = " \t\f\v\x1a";
        for (const char *space : {"\xef\xbb\xbf", "\xc2\xa0"})  // byte-order mark, no-break space
            for (size_t at = 0; (at = text.find(space, at)) != text.npos;)
                text.replace(at, strlen(space), strlen(space), ' ');
        size_t last = text.find_last_not_of(blanks);
        bool continued = last != text.npos && text[last] == '\\';
        if (continued) text.resize(last);
        for (size_t end = 0, at; (at = text.find_first_not_of(blanks, end)) != text.npos;) {
            if (text[at] == '#') return false;
            end = std::min(text.find_first_of(blanks, at), text.size());
            size_t size = end - at - (text[end - 1] == ',' || text[end - 1] == ';');
            if (size) words.push_back(text.substr(at, size));
        }
        return continued;
    }
};

}  // namespace obj
