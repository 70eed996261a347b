package io.sluice.cli.config;

import java.util.List;

/** A list that is not empty, whose brackets may be left out around a single value. */
public record OneOrMore<T>(List<T> values) {}
