// An output may be larger than one binding. Then its kernel runs once for each window onto it.
layout(binding = 4, std140) uniform Pass {
    uint window_start, window_words;
};
layout(binding = 1, std430) buffer Window {
    uint window[];
};

bool is_in_window(uint at) {
    return at - window_start < window_words;
}

void put(uint at, uint word) {
    if (is_in_window(at))
        window[at - window_start] = word;
}
