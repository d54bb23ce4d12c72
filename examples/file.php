<?php
// Files a request from an existing portal's backend. It needs only PHP 8:
//
//   php examples/file.php 27-28123456-6 poda-1042 'Una rama tapa el semáforo.'
//
// with PORTAL_URL and PORTAL_API_TOKEN in the environment. The second argument is
// the ID of your own record: run it again with the same one and you get the same
// filing, as it stands now. A fourth, a notice's id, files it as a reply to that.

if ($argc < 4) {
    fwrite(STDERR, "usage: php file.php CUIL RECORD_ID TEXT [NOTICE_ID]\n");
    exit(2);
}
// In your portal the citizen comes from the signed-in user, never from the request.
[, $cuil, $recordId, $text] = $argv;

// submit repeats the request while it is unknown whether the portal stored it.
// The Idempotency-Key makes that safe: without one, a repeat is signed again.
function submit(string $cuil, string $key, array $filing): array
{
    $url = rtrim(getenv('PORTAL_URL'), '/') . '/api/v1/citizens/' . rawurlencode($cuil) . '/filings';
    $context = stream_context_create(['http' => [
        'method' => 'POST',
        'content' => json_encode($filing, JSON_THROW_ON_ERROR),
        'header' => [
            'Authorization: Bearer ' . getenv('PORTAL_API_TOKEN'),
            'Content-Type: application/json',
            'Idempotency-Key: ' . rawurlencode($key),
        ],
        'ignore_errors' => true, // read the body of a refusal too
        'timeout' => 30,
    ]]);
    foreach ([0, 2, 5, 15] as $wait) {
        sleep($wait);
        if (!$reply = fopen($url, 'r', context: $context)) {
            continue;
        }
        $status = (int) explode(' ', stream_get_meta_data($reply)['wrapper_data'][0])[1];
        $body = stream_get_contents($reply);
        if ($status === 202) {
            return json_decode($body, true, flags: JSON_THROW_ON_ERROR);
        }
        if ($status <= 500) {
            // Repeating would not help. A 422 names the fields at fault.
            throw new RuntimeException("gdi-portal answered $status: $body");
        }
    }
    throw new RuntimeException('gdi-portal is unavailable; try later with the same record ID');
}

$filing = submit($cuil, $recordId, [
    'document_type_acronym' => 'PROV', // one of GET /catalog/document-types
    'reference' => 'Presentación del vecino',
    'content_html' => '<p>' . nl2br(htmlspecialchars($text)) . '</p>',
    'external_id' => $recordId,
    'in_reply_to' => $argv[4] ?? null,
]);

// Keep the id, and follow the filing.* webhooks for the outcome.
echo "{$filing['id']} {$filing['status']} {$filing['official_number']}\n";
