/* What a file says of its frame rate and length, and how far that can be believed. */
#pragma once

#include "video/source.h"

/* A stream with no container has no timestamps: those that FFmpeg hands out are its guesses. */
bool throng_decoder_is_bare(const ThrongDecoder *source);
/* 0 if the file does not say. Ask after the first frame is decoded. */
double throng_stated_rate(const ThrongDecoder *source);
/* The rate of the file's first timestamps, leaps left out, if it is far from `stated`; otherwise that. */
double throng_checked_rate(const ThrongDecoder *source, double stated);
/* From the first frame to the end, wherever the timestamps begin; 0 or less if the file does not say. */
double throng_stated_length_s(const ThrongDecoder *source);
/* How much later the container says that it ends than it was found to. Ask after reading it to the end. */
double throng_missing_end_s(const ThrongDecoder *source);
