package io.sluice.server.observe;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmBufferPoolMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.sluice.engine.Engine;
import io.sluice.engine.Queues;
import io.sluice.model.Effort;
import io.sluice.model.Tally;
import io.sluice.storage.DiskCache;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * The body of {@code /metrics}. Only this class knows the Prometheus library, so that it is loaded by the first scrape
 * and not at start, and requests count into plain adders.
 */
final class Metrics {
    private static final PrometheusRegistry PROCESS = new PrometheusRegistry();

    static {
        ProcessMetrics.builder().register(PROCESS);
        JvmMemoryMetrics.builder().register(PROCESS);
        JvmBufferPoolMetrics.builder().register(PROCESS);
        JvmGarbageCollectorMetrics.builder().register(PROCESS);
    }

    private final MetricSnapshots.Builder all = MetricSnapshots.builder();

    private Metrics() {}

    /** Blocks. */
    static byte[] render(Traffic traffic, long droppedLines, Engine engine) {
        Metrics metrics = new Metrics();
        metrics.requests(traffic);
        metrics.server(traffic);
        metrics.counter("log_lines_dropped", "Lines of the request log that were lost.", droppedLines);
        metrics.work(engine);
        metrics.caches(engine.cache());
        metrics.remote();
        PROCESS.scrape().forEach(metrics.all::metricSnapshot);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, metrics.all.build());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toByteArray();
    }

    private void requests(Traffic traffic) {
        HistogramSnapshot.Builder latency = HistogramSnapshot.builder()
                .name("sluice_request_duration_seconds")
                .help("Time from a request's arrival to the end of its response.");
        Map<Labels, Long> counts = new HashMap<>();
        Map<Labels, Long> bytes = new HashMap<>();
        traffic.requests.forEach((kind, series) -> {
            Labels labels = Labels.of(
                    "door", Effort.label(kind.door()),
                    "engine", kind.engine() == null ? "none" : kind.engine().toString(),
                    "status", Integer.toString(kind.status()));
            long[] buckets = series.counts();
            latency.dataPoint(HistogramDataPointSnapshot.builder()
                    .labels(labels)
                    .classicHistogramBuckets(ClassicHistogramBuckets.of(Traffic.bounds(), buckets))
                    .sum(series.nanos.sum() / 1e9)
                    .build());
            counts.put(labels, LongStream.of(buckets).sum());
            bytes.put(labels, series.bytes.sum());
        });
        all.metricSnapshot(latency.build());
        counter("requests", "Requests that have ended.", counts);
        counter("response_bytes", "Bytes of response bodies, as sent.", bytes);
        Map<Labels, Long> errors = new HashMap<>();
        traffic.errors.forEach((code, count) -> errors.put(Labels.of("code", code.name()), count.sum()));
        counter("errors", "Requests that were refused or failed, by error code.", errors);
        counter("requests_aborted", "Requests whose response was not sent to its end.", traffic.aborted.sum());
        counter("requests_slow", "Requests that took log.slow or longer.", traffic.slow.sum());
        gauge("requests_in_flight", "Requests under way.", traffic.unfinished.sum());
    }

    private void server(Traffic traffic) {
        gauge("connections_open", "Open connections.", traffic.connections.sum());
        counter("connections", "Connections accepted.", traffic.connectionsOpened.sum());
        counter(
                "reloads",
                "Readings of an edited configuration.",
                Map.of(
                        Labels.of("outcome", "applied"), traffic.reloadsApplied.sum(),
                        Labels.of("outcome", "refused"), traffic.reloadsRefused.sum()));
        gauge(
                "config_stale",
                "1 while the last edit of the configuration is refused.",
                traffic.lastReloadRefused ? 1 : 0);
    }

    private void work(Engine engine) {
        Map<Labels, Long> waiting = new HashMap<>();
        Map<Labels, Long> running = new HashMap<>();
        Queues.depths().forEach((name, depth) -> {
            waiting.put(Labels.of("queue", name), depth.waiting());
            running.put(Labels.of("queue", name), depth.running());
        });
        gauge("queue_waiting", "Tasks that wait for a worker.", waiting);
        gauge("queue_running", "Tasks that have a worker.", running);
        gauge("builds_pending", "Cache builds that are queued or running.", engine.building());
    }

    private void caches(DiskCache disk) {
        gauge("cache_disk_bytes", "The size of the disk cache.", disk.usedBytes());
        gauge("cache_disk_limit_bytes", "The size at which the disk cache evicts.", disk.budgetBytes());
        counter("cache_hits", "Look-ups that found an entry.", byCache(Tally.DISK_CACHE_HITS, Tally.RESULT_CACHE_HITS));
        counter(
                "cache_misses",
                "Look-ups that found none.",
                byCache(Tally.DISK_CACHE_MISSES, Tally.RESULT_CACHE_MISSES));
        counter(
                "cache_evictions",
                "Entries dropped to make room.",
                byCache(Tally.DISK_CACHE_EVICTIONS, Tally.RESULT_CACHE_EVICTIONS));
    }

    private void remote() {
        counter("remote_calls", "Calls to remote storage, with their repeats.", Tally.REMOTE_CALLS.total());
        counter("remote_retries", "Calls that were repeated after a passing failure.", Tally.REMOTE_RETRIES.total());
        counter(
                "remote_failures",
                "Calls that were given up, as the store was unavailable.",
                Tally.REMOTE_FAILURES.total());
        counter("remote_read_bytes", "Bytes of files downloaded from remote storage.", Tally.REMOTE_BYTES.total());
    }

    private static Map<Labels, Long> byCache(Tally disk, Tally results) {
        return Map.of(Labels.of("cache", "disk"), disk.total(), Labels.of("cache", "result"), results.total());
    }

    private void counter(String name, String help, long value) {
        counter(name, help, Map.of(Labels.EMPTY, value));
    }

    private void counter(String name, String help, Map<Labels, Long> values) {
        CounterSnapshot.Builder counter =
                CounterSnapshot.builder().name("sluice_" + name).help(help);
        values.forEach((labels, value) -> counter.dataPoint(CounterDataPointSnapshot.builder()
                .labels(labels)
                .value(value.doubleValue())
                .build()));
        all.metricSnapshot(counter.build());
    }

    private void gauge(String name, String help, long value) {
        gauge(name, help, Map.of(Labels.EMPTY, value));
    }

    private void gauge(String name, String help, Map<Labels, Long> values) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name("sluice_" + name).help(help);
        values.forEach((labels, value) -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                .labels(labels)
                .value(value.doubleValue())
                .build()));
        all.metricSnapshot(gauge.build());
    }
}
