package io.sluice.cli.config;

/** The text of the file that a {@code sql_file} names. */
public record SqlFile(String text) {}
