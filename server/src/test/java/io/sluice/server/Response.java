package io.sluice.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.model.ErrorCode;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** What a client received. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Response(int status, Map<String, String> headers, byte[] bytes) {
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    String header(String name) {
        return headers.get(name);
    }

    String text() {
        return new String(bytes, UTF_8);
    }

    JsonNode json() {
        try {
            return JSON.readTree(bytes);
        } catch (IOException e) {
            throw new AssertionError("not JSON: " + text(), e);
        }
    }

    Response ok() {
        assertThat(status).withFailMessage(() -> status + " " + text()).isEqualTo(200);
        return this;
    }

    /** One column of the page, as text. */
    List<String> column(String name) {
        return ok().json()
                .get("value")
                .valueStream()
                .map(row -> row.get(name).asText())
                .toList();
    }

    /** Null on the last page. */
    String nextLink() {
        return ok().json().path("nextLink").textValue();
    }

    Response assertError(ErrorCode code, String... words) {
        assertThat(status).as(text()).isEqualTo(code.status());
        assertThat(header("Content-Type")).isEqualTo("application/json");
        assertThat(header("Retry-After") != null).isEqualTo(status == 503 || status == 429);
        JsonNode error = json().get("error");
        assertThat(error.fieldNames()).toIterable().containsExactly("code", "message", "status");
        assertThat(error.get("code").textValue()).as(text()).isEqualTo(code.name());
        assertThat(error.get("status").intValue()).isEqualTo(status);
        assertThat(List.of(words))
                .allSatisfy(word -> assertThat(error.get("message").textValue()).contains(word));
        assertThat(error.get("message").textValue())
                .doesNotContain("Exception", System.getProperty("java.io.tmpdir") + "/");
        return this;
    }
}
