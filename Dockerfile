FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /usr/src/sluice
COPY . .
RUN mvn -B -q -Dquick -Dmaven.test.skip -Prelease -pl cli -am package
# Of DuckDB's native libraries, only this platform's.
RUN mkdir image \
 && tar -xzf cli/target/sluice-*.tar.gz -C image --strip-components=1 --exclude='libduckdb_java.so_*' \
 && cp cli/target/lib/libduckdb_java.so_* image/lib/

FROM eclipse-temurin:25-jre
COPY --from=build /usr/src/sluice/image /opt/sluice
# Any user may write to the cache folder, and Sluice keeps its files in a private folder there.
RUN /opt/sluice/bin/sluice --prepare && install -d -m 1777 /var/cache/sluice
ENV SLUICE_CACHE_DIR=/var/cache/sluice XDG_STATE_HOME=/var/cache/sluice/state
USER 10001:10001
WORKDIR /etc/sluice
EXPOSE 7254
# The base image has no HTTP client.
HEALTHCHECK --start-period=1m CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/7254 && printf 'GET /health HTTP/1.1\\r\\nHost: localhost\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [[ $status == 200 ]]"]
ENTRYPOINT ["/opt/sluice/bin/sluice"]
CMD ["serve", "--host", "0.0.0.0"]
