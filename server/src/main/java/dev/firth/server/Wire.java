package dev.firth.server;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.firth.server.http.Call;
import dev.firth.server.http.Refusal;
import dev.firth.server.http.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;

/** The protocol's messages as JSON, through Iceberg's own parsers. */
final class Wire {
    static final int DEEPEST = 200;

    private static final ObjectMapper MAPPER = mapper();

    private Wire() {}

    static <T extends RESTRequest> T read(Call call, Class<T> type) {
        byte[] body = call.body();
        try {
            T request = MAPPER.readValue(body, type);
            if (request == null) {
                throw new IllegalArgumentException("it is null");
            }
            request.validate();
            return request;
        } catch (IOException | RuntimeException e) {
            String problem = e instanceof JacksonException json ? json.getOriginalMessage() : e.getMessage();
            throw Refusal.badRequest("Malformed request: " + problem);
        }
    }

    static Reply reply(RESTResponse response) {
        try {
            return Reply.of(200, Reply.JSON, MAPPER.writeValueAsBytes(response));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ObjectMapper mapper() {
        ObjectMapper mapper = new ObjectMapper(JsonFactory.builder()
                        .streamReadConstraints(StreamReadConstraints.builder()
                                .maxNestingDepth(DEEPEST)
                                .build())
                        .build())
                .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
                .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        RESTSerializers.registerAll(mapper);
        return mapper;
    }
}
