package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TpchTest {
    private static final double SCALE = 0.01;

    @Test
    void hotTablesGiveDuckDbsAnswers(@TempDir Path folder) throws Exception {
        WorkFolder work = WorkFolder.claim(folder);
        TpchLake.provide(work, SCALE);

        Tpch.Results results = Tpch.run(work, Server.java("io.sluice.cli.Main"), TpchQueries.at(SCALE), 1);

        assertThat(results.sluice().answers())
                .hasSize(22)
                .noneMatch(answer -> answer.path("value").isEmpty());
        assertThat(results.differences()).isEmpty();
    }
}
