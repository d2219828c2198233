package io.icewake.cli.internal.config;

import io.icewake.source.internal.base.Options;

/** A replication as it was typed, before its names are looked up. */
public record ListedReplication(String source, String target, Options options) {}
